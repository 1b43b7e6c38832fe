"""How three police departments' records become counts of violent and non-violent crimes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from placebench.suites.urban.datasets import downloads


@dataclass(frozen=True)
class Records:
    url: str
    where: Mapping[str, Any]
    category: str
    """The column that holds the next two."""
    violent: tuple[str, ...]
    """Homicide, sex offences, robbery, and assault of any degree."""
    neither: tuple[str, ...]
    more: Mapping[str, Any] = field(default_factory=dict)

    def settings(self, is_violent: bool) -> dict[str, Any]:
        test = {"one_of": self.violent} if is_violent else {"none_of": self.violent + self.neither}
        return {
            "points": self.url,
            "stat": "count",
            "where": {**self.where, self.category: test},
            **self.more,
        }


_YEAR = str(downloads.CRIME_YEAR)
_AT_THE_STATION = ("RAPE", "SEX CRIMES", "FELONY SEX CRIMES")
"""New York puts these at the precinct's station house, as it does any offence that it could not locate."""

RECORDS = {
    "Chicago": Records(
        downloads.CHICAGO_CRIME,
        {"Year": _YEAR},
        "Primary Type",
        violent=(
            *("HOMICIDE", "ROBBERY", "ASSAULT", "BATTERY"),
            *("CRIM SEXUAL ASSAULT", "CRIMINAL SEXUAL ASSAULT", "SEX OFFENSE"),
        ),
        neither=(
            *("NON-CRIMINAL", "NON - CRIMINAL", "NON-CRIMINAL (SUBJECT SPECIFIED)"),
            "OFFENSE INVOLVING CHILDREN",  # It runs from neglect to sexual assault.
        ),
    ),
    "New York": Records(
        downloads.NEW_YORK_CRIME,
        {"CMPLNT_FR_DT": {"contains": _YEAR}},
        "OFNS_DESC",
        violent=(
            "MURDER & NON-NEGL. MANSLAUGHTER",
            "ROBBERY",
            "FELONY ASSAULT",
            "ASSAULT 3 & RELATED OFFENSES",
        ),
        neither=_AT_THE_STATION,
        more={"unlocated": {"OFNS_DESC": _AT_THE_STATION}},
    ),
    "San Francisco": Records(
        downloads.SAN_FRANCISCO_CRIME,
        {
            "Incident Year": _YEAR,
            "Report Type Description": {
                "none_of": ("Initial Supplement", "Vehicle Supplement", "Coplogic Supplement")
            },
        },
        "Incident Category",
        violent=("Homicide", "Rape", "Sex Offense", "Robbery", "Assault"),
        neither=(
            *(
                "Non-Criminal",
                "Lost Property",
                "Missing Person",
                "Suicide",
                "Fire Report",
                "Traffic Collision",
            ),
            *(
                "Suspicious",
                "Suspicious Occ",
                "Miscellaneous Investigation",
                "Courtesy Report",
                "Case Closure",
            ),
            *("Recovered Vehicle", "Vehicle Impounded", "Vehicle Misplaced", "Warrant"),
        ),
        more={"distinct": "Incident Number"},
    ),
}
