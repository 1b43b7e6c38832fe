"""The ways to serve a suite's questions: from the journal, by buying, or as a dry run's plan."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from placebench.errors import ConfigError
from placebench.home import Home
from placebench.inference.desk import Desk, Quote
from placebench.inference.spending import Spending, check_spending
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


class Buyer(Recaller):
    def __init__(self, home: Home, dataset_key: str, model: str | None, spending: Spending) -> None:
        super().__init__(home, dataset_key, model)
        self.spending = spending
        self.unanswered = self.pending = 0

    def fetch(self, model: str, requests: list[Request]) -> list[Reply]:
        desk = self.desk(model)
        if desk.is_fatal:
            return desk.recall(requests)
        check_spending(self.home, model, self.spending)
        replies = desk.buy(requests, self.spending)
        self.pending += desk.pending
        return replies

    def observe(self, stage: str, model: str, questions: Sequence[Question], replies: list[Reply]) -> None:
        self.unanswered += sum(not reply.is_received for reply in replies)

    @property
    def receipt(self) -> Receipt:
        stopped = next((desk.stopped for desk in self.desks.values() if desk.stopped), None)
        is_fatal = self.model in self.desks and self.desks[self.model].is_fatal
        return Receipt(self.unanswered, self.pending, stopped, is_fatal)


@dataclass
class Bill:
    """What one model would be asked for one dataset."""

    held: int = 0
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = 0.0

    def add(self, quote: Quote) -> None:
        if quote.is_held:
            self.held += 1
            return
        self.requests += 1
        self.input_tokens += quote.input_tokens
        self.output_tokens += quote.output_tokens
        self.cost_usd = (
            None if self.cost_usd is None or quote.cost_usd is None else self.cost_usd + quote.cost_usd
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
        bill = self.plan.bills.setdefault((self.dataset_key, model), Bill())
        quotes = desk.quote(requests, self.plan.spending)
        for quote in quotes:
            bill.add(replace(quote, is_held=True) if quote.key in self.plan.counted else quote)
            self.plan.counted.add(quote.key)
        return [
            reply if reply.is_received else Reply("ok", request.typical_reply)
            for request, reply in zip(requests, desk.recall(requests), strict=True)
        ]

    def observe(self, stage: str, model: str, questions: Sequence[Question], replies: list[Reply]) -> None:
        self.plan.unreadable += sum(not reply.is_received for reply in replies)
