"""The tables of urban results."""

from placebench.storage.schema import ESTIMATE, REPEAT, TRIAL, Columns, Table

ATTRIBUTES = {
    "person": "Person",
    "bike": "Bike",
    "heavy_vehicle": "Heavy Vehicle",
    "light_vehicle": "Light Vehicle",
    "facade": "Façade",
    "window": "Window & Opening",
    "road": "Road",
    "sidewalk": "Sidewalk",
    "street_furniture": "Street Furniture",
    "tree": "Greenery - Tree",
    "grass": "Greenery - Grass & Shrubs",
    "sky": "Sky",
    "nature": "Nature",
}
"""Column names, with the names that the paper takes from Fan et al. (2023)."""

_TASK: Columns = {"task": ("text", "The indicator; with its unit appended, where it has several")}
_ITEM: Columns = {"item_id": ("text", "The region")}
_METRIC: Columns = {"metric": ("text", "The metric's name"), **ESTIMATE}

PREDICTIONS = Table(
    "urban_predictions",
    "One model's prediction for one region and task, if it received the region.",
    {
        **TRIAL,
        **_TASK,
        **_ITEM,
        "city": ("text", "Its city"),
        "country": ("text", "Its country, as an ISO 3166 alpha-2 code"),
        "lat": ("float", "Latitude of a central point inside it"),
        "lon": ("float", "Longitude of that point"),
        "block": ("text", "Its spatial block: regions of one block resample together and share a fold"),
        "fold": ("int", "The fold that held it out; empty where nothing was fitted"),
        "unit": ("text", "The unit of `truth` and `prediction`"),
        "truth": ("float", "The true value, on the scale that the method asks for"),
        "prediction": ("float", "As the standard protocol scores it: a miss is the median of the answers"),
        "miss_reason": (
            "text",
            "Why there is no answer: `refused`, `truncated`, `range`, `ambiguous`, `no_number`, "
            "`out_of_scale`, `no_scores`, `no_caption`, `no_embedding` or `no_coordinates`",
        ),
        "paper_prediction": ("float", "As the paper's protocol scores it; empty when dropped or trained on"),
        "note": ("text", "Why no prediction could be fitted"),
        **REPEAT,
    },
    key=("task", "item_id", "repeat"),
)

FEATURES = Table(
    "urban_features",
    "One region's 13 attributes, each the mean of a model's scores for its pictures.",
    {
        **TRIAL,
        **_ITEM,
        "n_images": ("int", "How many of its pictures got any score"),
        **{column: ("float", f"{name}, from 0.0 to 9.9") for column, name in ATTRIBUTES.items()},
        **REPEAT,
    },
    key=("item_id", "repeat"),
)

ATTRIBUTE_SCORES = Table(
    "urban_attribute_scores",
    "One region's mean score on one attribute, whether the paper's or your own.",
    {
        **TRIAL,
        **_ITEM,
        "attribute": ("text", "The attribute, in lower case with underscores"),
        "score": ("float", "From 0.0 to 9.9; empty if no picture got one"),
        **REPEAT,
    },
    key=("item_id", "attribute", "repeat"),
)

COEFFICIENTS = Table(
    "urban_coefficients",
    "One attribute's weight in a task's linear regression, over the folds.",
    {
        **TRIAL,
        **_TASK,
        "attribute": ("text", "The attribute, as in `urban_attribute_scores`"),
        "coefficient": ("float", "The mean weight, in standard deviations of truth for one of the attribute"),
        "lowest": ("float", "The lowest weight in any fold"),
        "highest": ("float", "The highest weight in any fold"),
        **REPEAT,
    },
    key=("task", "attribute", "repeat"),
)

FOLDS = Table(
    "urban_folds",
    "One fold of a task, for a baseline or a regressor.",
    {
        **TRIAL,
        **_TASK,
        "fold": ("int", "The fold, as in `urban_predictions`"),
        "rule": ("text", "`zones`, `blocks` or `cities`"),
        "city": ("text", "Under `cities`, the city that it holds out"),
        "country": ("text", "That city's country"),
        "n_held_out": ("int", "How many regions it holds out"),
        "n_training": ("int", "How many may train it: the others, less those in its buffer"),
        "buffer_km": ("float", "The widest buffer around its regions; each city has its own"),
        **REPEAT,
    },
    key=("task", "fold", "repeat"),
)

BY_CITY = Table(
    "urban_by_city",
    "One standard metric of a model over one city's regions.",
    {
        **TRIAL,
        **_TASK,
        "city": ("text", "The city"),
        "country": ("text", "Its country, as an ISO 3166 alpha-2 code"),
        **_METRIC,
    },
)

NORTH_SOUTH = Table(
    "urban_north_south",
    "One standard metric of a model over the Global North or South, for a task that has both.",
    {
        **TRIAL,
        **_TASK,
        "side": ("text", "`north`, `south`, or `gap` for the North's value minus the South's"),
        **_METRIC,
    },
    key=("task", "side", "metric"),
)

ABLATIONS = Table(
    "urban_ablations",
    "What an ablation does to a model's R² in one task: the urban rows of `ablations`.",
    {
        **TRIAL,
        **_TASK,
        "method": ("text", "The method that the ablation varies"),
        "method_r2": ("float", "R² under the method as it stands"),
        "ablation_r2": ("float", "R² under the ablation; `value` is this minus `method_r2`"),
        **ESTIMATE,
    },
)

VIEW_COUNTS = Table(
    "urban_view_counts",
    "One of several variants that differ only in how many street views they show.",
    {
        "dataset": TRIAL["dataset"],
        "fullest": ("text", "The one of them that shows the most"),
        "n_views": ("int", "The most that it shows of a region"),
    },
    key=("dataset",),
)

TABLES = (PREDICTIONS, FEATURES, ATTRIBUTE_SCORES, COEFFICIENTS, FOLDS, BY_CITY, NORTH_SOUTH, ABLATIONS)
