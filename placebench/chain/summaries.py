"""Tables that span models and datasets."""

from placebench.automation.listings import listed_models
from placebench.automation.tables import PROVIDER_MODELS
from placebench.chain.ranking import rank
from placebench.chain.stamps import Stamp, locked, save
from placebench.common_tables import COMPARISONS, RANKS
from placebench.home import Home
from placebench.inference.purchases import purchases
from placebench.inference.tables import PURCHASES
from placebench.suites import all_suites
from placebench.suites.base import Analysis, Output

RANKING = Analysis(
    "comparisons",
    "One row for each pair of models on a task, with the tied ranks that the leaderboard shows.",
    rank,
    (COMPARISONS, RANKS),
)
SPEND = Analysis(
    "spend",
    "One row for each reply that was paid for, whether or not a result still uses it.",
    lambda home: Output({PURCHASES: purchases(home)}),
    (PURCHASES,),
)
LISTINGS = Analysis(
    "provider_models",
    "One row for each model that a configured provider has listed: new, current, retiring or gone.",
    lambda home: Output({PROVIDER_MODELS: listed_models(home)}),
    (PROVIDER_MODELS,),
)


def all_analyses() -> list[Analysis]:
    """A suite's analyses come last, since they may read the ranks."""
    return [RANKING, SPEND, *(analysis for suite in all_suites().values() for analysis in suite.analyses)]


def summarize(home: Home, analysis: Analysis) -> Stamp:
    whole_lake = home.lake.partition()
    with locked(home, whole_lake):
        return save(whole_lake, analysis.name, analysis.run(home), made_from="")
