"""The home as a Dagster resource: its config, lake and model clients."""

import dagster as dg

from placebench.home import Home


class HomeResource(dg.ConfigurableResource):
    """The folder with placebench.yaml."""

    folder: str

    def open(self) -> Home:
        """Read the config afresh, so that an edit needs no restart."""
        return Home.open(self.folder)
