"""The tables that all suites share."""

from placebench.schema import DATASET, ESTIMATE, TRIAL, Columns, Table

_TASK: Columns = {"task": ("text", "The indicator or subset; `all` for the whole dataset")}

ANSWERS = Table(
    "answers",
    "One request that a result needs, with its reply.",
    {
        **TRIAL,
        "item_id": ("text", "The item"),
        **_TASK,
        "stage": ("text", "The step of the conversation, such as `answer` or `judge`"),
        "part": ("text", "Which of the item's requests in this stage, such as an image; else empty"),
        "repeat": ("int", "Which try at the same request, from 0"),
        "status": ("text", "`ok`, `refused`, `truncated` or `error`"),
        "text": ("text", "The reply as the model wrote it"),
        "error": ("text", "Why there is no reply"),
        "input_tokens": ("int", "Prompt tokens, cached ones included"),
        "output_tokens": ("int", "Reply tokens, reasoning included"),
        "cached_tokens": ("int", "Prompt tokens read from the provider's cache"),
        "reasoning_tokens": ("int", "Reply tokens spent on reasoning"),
        "cost_usd": ("float", "What the reply cost; empty when the price is unknown"),
        "answered_by": ("text", "The configured model that was asked: another one for a judge"),
        "model_version": ("text", "The version that the provider says answered"),
        "answered_at": ("time", "When, in UTC"),
        "notes": ("texts", "Changes made to fit the provider, such as dropped images"),
        "request_key": ("text", "The journal's key; rows that share one were paid for once"),
        "recorded": ("text", "For an imported answer, what else its log recorded, as JSON"),
    },
    is_view=False,  # The view leaves out rows whose status is `unasked`.
)

METRICS = Table(
    "metrics",
    "One metric of a model on a task, under one protocol.",
    {
        **TRIAL,
        **_TASK,
        "protocol": ("text", "`standard`, which ranks, or `paper`, which compares with published figures"),
        "metric": ("text", "The metric's name"),
        **ESTIMATE,
        "note": ("text", "Why a value is missing or unranked, or what to know when reading it"),
    },
    key=("task", "protocol", "metric"),
)

ITEM_SCORES = Table(
    "item_scores",
    "One item's share of the ranking metric: their mean is that metric. Only ranked tasks have rows.",
    {
        **TRIAL,
        **_TASK,
        "item_id": ("text", "The item"),
        "cluster": ("text", "Items of one cluster resample together"),
        "score": ("float", "Higher is better"),
    },
    key=("task", "item_id"),
    is_view=False,
)

RESULTS = Table(
    "results",
    "One model on one dataset: how complete it is, and where it came from.",
    {
        **TRIAL,
        "suite": ("text", "The dataset's suite"),
        "source": ("text", "`live`, `imported` or `baseline`"),
        "provider": ("text", "Who answered"),
        "model_id": ("text", "The provider's name for the model"),
        "model_versions": ("texts", "Every version that answered; more than one is warned of"),
        "prompt_style": ("text", "`full` or `short`"),
        "rank_metric": ("text", "The metric that the suite ranks by"),
        "n_items": ("int", "Items in the dataset"),
        "n_requests": ("int", "Requests that the result needs"),
        "n_received": ("int", "Requests that the model received"),
        "is_complete": ("bool", "Whether every request was received and every answer scored"),
        "note": ("text", "Why the result is incomplete, or does not apply"),
        "caveat": ("text", "What a reader must know of the dataset, such as that it is synthetic"),
        "cost_usd": ("float", "What its answers cost, judging included; empty when any price is unknown"),
        "prompt_hash": ("text", "A hash of the wording that was sent"),
        "dataset_hash": ("text", "A hash of the items and their truth"),
        "fingerprint": ("text", "A hash of all that the result depends on"),
        "first_answered_at": ("time", "The oldest answer, in UTC"),
        "last_answered_at": ("time", "The newest answer, in UTC"),
    },
)

COMPARISONS = Table(
    "comparisons",
    "Two models compared on the items that both received; `value` is `model` minus `other_model`.",
    {
        **TRIAL,
        "other_model": ("text", "The model that it is compared with"),
        **_TASK,
        "metric": ("text", "The suite's ranking metric"),
        **ESTIMATE,
        "p_value": ("float", "Two-sided, after Holm's correction over the task's pairs"),
        "is_significant": ("bool", "Whether `p_value` is under 0.05"),
    },
)

RANKS = Table(
    "ranks",
    "One model's standing on a task.",
    {
        **TRIAL,
        **_TASK,
        "rank": ("int", "One plus the number of significantly better models; empty when unranked"),
        "is_stale": (
            "bool",
            "Whether its dataset, prompt, model or scoring code changed since it was scored",
        ),
        "note": ("text", "Why it is unranked"),
    },
    is_view=False,
)

FINDINGS = Table(
    "findings",
    "One warning from a check.",
    {
        "model": ("text", "The model; empty for a dataset's own checks"),
        **DATASET,
        "check_name": ("text", "The check"),
        "message": ("text", "The cause and the remedy"),
        "ids": ("texts", "Every offending id"),
    },
)

COMMON_TABLES = (ANSWERS, METRICS, ITEM_SCORES, RESULTS, COMPARISONS, RANKS, FINDINGS)
