"""The settings of datasets that are built from a public source."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from placebench.config.settings import DatasetSettings, FileSettings, InputPath, Settings, path_alone

PublishedName = Literal["imageo-gss", "imageo-upc", "imageo-pcw", "im2gps3k", "yfcc4k", "osv5m"]
ColumnRole = Literal["id", "file", "lat", "lon", "city", "state", "country", "date"]
_OneOrMore = BeforeValidator(
    lambda given: [given] if isinstance(given, str) else given, json_schema_input_type=str | list[str] | None
)


class Exclusions(FileSettings):
    """A list of photos to leave out. A bare path is short for `path`."""

    place: ClassVar[str] = "beside `path` under `exclude`"

    path: InputPath
    """A .txt file of ids, or a table with `id` and perhaps `reason`."""


class Streetscapes(FileSettings):
    """Street photos from NUS Global Streetscapes, filtered as IMAGEO-Bench's GSS was."""

    place: ClassVar[str] = "under `streetscapes`"

    labels: Literal["manual", "predicted"] = "manual"
    """Which tables to download: the labels that the NUS team made, or its models' labels for every image."""
    tables: Annotated[list[InputPath], _OneOrMore] | None = Field(None, min_length=1)
    """Tables, or folders of tables, to read in place of a download. They are joined on `uuid`."""
    max_items: int = Field(20_000, ge=1, le=200_000)
    """When more photos pass the filter, a seeded sample of this many is kept."""
    seed: int = 0
    """Another seed gives another sample."""


class GoogleLocal(Settings):
    """Photos of US businesses from Google Local, sampled as IMAGEO-Bench's UPC was."""

    states: Annotated[list[str], _OneOrMore] | None = Field(None, min_length=1)
    """Names or codes. Default: those under `businesses`, else all 50 and the District of Columbia."""
    businesses: InputPath | None = None
    """A `meta-<State>.json.gz` file, or a folder of them, to read in place of a download."""
    reviews: InputPath | None = None
    """Likewise for `review-<State>.json.gz`, from which only the photos' addresses are taken."""
    per_stratum: int = Field(5, ge=1, le=200)
    """How many businesses to draw for each state and category."""
    seed: int = 0
    """Another seed gives another sample."""


class StreetService(Settings):
    """How to reach Mapillary or KartaView."""

    base_url: str | None = Field(default=None, pattern=r"^https?://")
    """Default: the service's own address."""
    rpm: float | None = Field(default=None, gt=0)
    """Requests a minute. Default: 6,000 for Mapillary and 300 for KartaView."""


class SourceSettings(FileSettings, DatasetSettings):
    published: PublishedName | None = None
    """A published table of photos; its preset sets this. `path` may name a local copy of the table."""
    columns: dict[ColumnRole, str] = Field(default_factory=dict)
    """The table's own name for a column, where the usual names fail, as in `{id: name}`. Its keys are `id`,
    `file`, `lat`, `lon`, `city`, `state`, `country` and `date`."""
    streetscapes: Streetscapes | None = None
    """Build the dataset from NUS Global Streetscapes."""
    google_local: GoogleLocal | None = None
    """Build the dataset from Google Local."""
    exclude: Annotated[
        Exclusions | None, BeforeValidator(path_alone, json_schema_input_type=Exclusions | str | None)
    ] = None
    """Photos of a source to leave out: a .txt file of ids, or a table with `id` and perhaps `reason`."""
    screen: str | None = None
    """A configured model that flags a source's adverts and recognisable faces, which are left out."""
    images_from: Literal["source", "street_services", "none"] = "source"
    """Where a source's photos are downloaded from, unless `images` is set. `street_services` takes
    imageo-gss from Mapillary and KartaView; `none` is enough for imported answers."""
    mapillary: StreetService = Field(default_factory=StreetService)
    """For street photos. The key is MAPILLARY_TOKEN."""
    kartaview: StreetService = Field(default_factory=StreetService)
    """For street photos."""

    @property
    def has_source(self) -> bool:
        """Whether a step writes this dataset's manifest."""
        return bool(self.published or self.streetscapes or self.google_local)

    def other_models(self) -> list[str]:
        return [self.screen] if self.screen else []

    @model_validator(mode="after")
    def _fits_its_source(self) -> Self:
        path = getattr(self, "path", None)
        if sum(map(bool, (self.published or path, self.streetscapes, self.google_local))) > 1:
            raise ValueError("keep only one of `path` or a preset, `streetscapes` and `google_local`")
        if self.published == "yfcc4k" and not path:
            raise ValueError("yfcc4k has no fixed address; set `path` to its table of IMG_ID, LAT and LON")
        if self.columns and (
            self.streetscapes or self.google_local or (self.published and "file" in self.columns)
        ):
            raise ValueError(
                "this source names its own files; keep `columns` for a manifest or a preset's table"
            )
        if self.images_from == "street_services" and not (
            self.published == "imageo-gss" or self.streetscapes
        ):
            raise ValueError("only street photos can come from `street_services`; remove `images_from`")
        if (self.exclude or self.screen) and not self.has_source:
            raise ValueError("`exclude` and `screen` work on a public source; edit your own manifest instead")
        return self
