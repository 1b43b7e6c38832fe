"""The settings of datasets that are built from a public source."""

from placebench.settings import DatasetSettings


class SourceSettings(DatasetSettings):
    @property
    def has_source(self) -> bool:
        """Whether a step writes this dataset's manifest."""
        return False
