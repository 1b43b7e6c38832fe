"""What passes between the local provider and its engine's thread."""

from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field

from placebench.journal.messages import Reply
from placebench.providers.base import Call, CallError

LOADING = ("device", "dtype", "revision", "trust_remote_code")
SAMPLING = ("temperature", "do_sample", "top_p", "top_k", "min_p")
REPETITION = ("repetition_penalty", "no_repeat_ngram_size")
IMAGING = ("do_image_splitting", "min_pixels", "max_pixels", "size")
PARAMS = (*LOADING, *SAMPLING, *REPETITION, *IMAGING, "reasoning_effort", "expected_value")


@dataclass(eq=False)
class Job:
    """A call on its way through the engine's thread. Cancel `outcome` to stop generating for it."""

    call: Call
    outcome: Future[Reply] = field(default_factory=Future)

    def settle(self, result: Reply | CallError) -> None:
        with suppress(InvalidStateError):  # The caller has just given up.
            if isinstance(result, Reply):
                self.outcome.set_result(result)
            else:
                self.outcome.set_exception(result)

    def can_join(self, other: "Job") -> bool:
        return self.call.params == other.call.params and bool(self.call.images) == bool(other.call.images)
