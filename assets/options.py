"""What the launchpad and the command line can set for a run."""

import dagster as dg
from pydantic import Field

from placebench.inference.spending import Ceiling, Spending

BUDGET_TAG = "placebench/budget"
"""Runs with the same value share one `max_cost`."""


class SpendingOptions(dg.Config):
    max_cost: float | None = Field(None, ge=0, description="The most to spend, in USD. A backfill shares it.")
    batch: bool = Field(False, description="Use the provider's half-price batch API, which may take a day.")

    def spending(self, run: dg.DagsterRun) -> Spending:
        budget = run.tags.get(BUDGET_TAG) or run.tags.get("dagster/backfill") or run.root_run_id or run.run_id
        return Spending(
            () if self.max_cost is None else (Ceiling(budget, self.max_cost),), self.batch, budget
        )


class AnswerOptions(SpendingOptions):
    limit: int | None = Field(None, ge=1, description="Ask only a seeded sample of this many items.")
    buy: bool = Field(True, description="Turn off to score only what the journal already holds.")


class BuildOptions(SpendingOptions):
    force: bool = Field(False, description="Build again even if nothing changed.")
    images: bool = Field(True, description="Turn off to leave a source's pictures for later.")
    retry: bool = Field(True, description="Try again what an earlier build left unfinished.")
    buy: bool = Field(False, description="Let a step that needs a model, such as a screen, buy its answers.")
