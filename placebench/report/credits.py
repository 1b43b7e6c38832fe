"""Whom the page credits for downloaded data, without saying where a user's own files lie."""

from placebench.config.home import Home
from placebench.sources.provenance import credits

_OF_USERS = ("not stated", "the service's terms")
"""The licences of sources that Placebench does not know. Such a source is titled by its host or its file."""


def public_credits(home: Home, is_private: bool) -> list[str]:
    found = []
    for credit in credits(home):
        if credit.licence not in _OF_USERS:
            found.append(f"{credit.title} ({credit.licence}). {credit.citation}")
        elif credit.citation != credit.title and not is_private:  # The user's own `credit`.
            found.append(credit.citation)
    return found
