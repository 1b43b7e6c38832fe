"""The ways to serve a suite's questions: from the journal, by buying, or as a dry run's plan."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from placebench.errors import ConfigError
from placebench.home import Home
from placebench.inference.desk import Desk, check_spending
from placebench.inference.spending import Spending
from placebench.messages import Reply, Request
from placebench.suites.base import Question


class Recaller:
    """Reads the journal only."""

    def __init__(self, home: Home, dataset_key: str, model: str | None = None) -> None:
        self.home, self.dataset_key, self.model = home, dataset_key, model
        self.desks: dict[str, Desk] = {}

    def __call__(self, stage: str, questions: Sequence[Question], model: str | None = None) -> list[Reply]:
        requests = [question.request for question in questions if isinstance(question.request, Request)]
        name = model or self.model or ""
        fetched = iter(self.fetch(name, requests) if requests else ())
        replies = [q.request if isinstance(q.request, Reply) else next(fetched) for q in questions]
        self.observe(stage, name, questions, replies)
        return replies

    def desk(self, model: str) -> Desk:
        if model not in self.desks:
            if self.home.model(model).provider == "baseline":
                raise ConfigError(
                    f"'{model}' is a baseline, so {self.dataset_key} cannot ask it; name a real model."
                )
            self.desks[model] = Desk(self.home, model, self.dataset_key)
        return self.desks[model]

    def fetch(self, model: str, requests: list[Request]) -> list[Reply]:
        return self.desk(model).recall(requests)

    def observe(self, stage: str, model: str, questions: Sequence[Question], replies: list[Reply]) -> None:
        """Called with each stage's outcome."""


@dataclass(frozen=True)
class Receipt:
    """How a round of buying ended."""

    unanswered: int = 0
    pending: int = 0
    """Those of the unanswered that wait in a batch."""
    stopped: str | None = None
    is_fatal: bool = False
    """The model on trial can answer nothing more, on any dataset."""

    @property
    def shortfall(self) -> str | None:
        if self.stopped or not self.unanswered:
            return self.stopped
        if self.pending:
            return f"{self.pending:,} requests wait in a batch; a later run collects them."
        return f"Unanswered requests: {self.unanswered:,}. Run again, after mending any file that is named."


class Buyer(Recaller):
    def __init__(self, home: Home, dataset_key: str, model: str | None, spending: Spending) -> None:
        super().__init__(home, dataset_key, model)
        self.spending = spending
        self.unanswered = 0

    def fetch(self, model: str, requests: list[Request]) -> list[Reply]:
        desk = self.desk(model)
        return desk.buy(requests, self.spending)

    def observe(self, stage: str, model: str, questions: Sequence[Question], replies: list[Reply]) -> None:
        self.unanswered += sum(not reply.is_received for reply in replies)

    @property
    def receipt(self) -> Receipt:
        stopped = next((desk.stopped for desk in self.desks.values() if desk.stopped), None)
        is_fatal = self.model in self.desks and self.desks[self.model].is_fatal
        return Receipt(self.unanswered, sum(desk.pending for desk in self.desks.values()), stopped, is_fatal)


@dataclass
class Bill:
    """What one model would be asked for one dataset."""

    held: int = 0
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0.0

    def __add__(self, other: "Bill") -> "Bill":
        return Bill(
            self.held + other.held,
            self.requests + other.requests,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost_usd is None or other.cost_usd is None else self.cost_usd + other.cost_usd,
        )


@dataclass
class Plan:
    """A dry run's findings. A request that several datasets share is billed to the first."""

    spending: Spending
    bills: dict[tuple[str, str], Bill] = field(default_factory=dict)
    """By dataset key and model."""
    unreadable: int = 0
    counted: set[str] = field(default_factory=set)


class Planner(Recaller):
    def __init__(self, home: Home, dataset_key: str, model: str | None, plan: Plan) -> None:
        super().__init__(home, dataset_key, model)
        self.plan = plan

    def fetch(self, model: str, requests: list[Request]) -> list[Reply]:
        desk = self.desk(model)
        check_spending(self.home, model, self.plan.spending)
        bill = self.plan.bills.get((self.dataset_key, model), Bill())
        for quote in desk.quote(requests, self.plan.spending):
            if quote.is_held:
                bill += Bill(held=1)
            elif quote.key not in self.plan.counted:
                bill += Bill(0, 1, quote.input_tokens, quote.output_tokens, quote.cost_usd)
                self.plan.counted.add(quote.key)
        self.plan.bills[self.dataset_key, model] = bill
        return [
            reply if reply.is_received else Reply("ok", request.typical_reply)
            for request, reply in zip(requests, desk.recall(requests), strict=True)
        ]

    def observe(self, stage: str, model: str, questions: Sequence[Question], replies: list[Reply]) -> None:
        self.plan.unreadable += sum(not reply.is_received for reply in replies)
