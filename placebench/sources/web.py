"""HTTP for data sources: paced, retried, and with keys kept out of every message."""

import threading
import time
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote, quote_plus, urlsplit

import requests
from requests.exceptions import InvalidHeader

from placebench import network
from placebench.errors import InputError

TIMEOUT_S = (5, 60)
"""To connect, and between two pieces of a reply."""
WAITS_S: tuple[float, ...] = (1, 4, 15)
"""The pauses before each further try."""
MAX_WAIT_S = 120
USER_AGENT = "placebench"


class Failed(InputError):
    """A request that may work another time. The message is a bare cause, for the caller to complete."""


class Gone(Failed):
    """The service says that it has no such thing, so asking again is pointless."""


class Unavailable(Failed):
    """This one thing cannot be had now, and the service does not say whether it ever can."""


class Refused(InputError):
    """The service turns every request down, as with a wrong key. The message is a whole sentence."""


class Client:
    """One service. Threads may share it, and then share its pace."""

    def __init__(
        self,
        service: str,
        *,
        per_minute: float | None = None,
        headers: Mapping[str, str] | None = None,
        secrets: Iterable[str] = (),
        key_name: str | None = None,
    ) -> None:
        """`key_name` is the variable that holds the key; with it, status 401 raises `Refused`."""
        self.service = service
        self._gap_s = 60 / per_minute if per_minute else 0
        self._headers = {"User-Agent": USER_AGENT, **(headers or {})}
        self._secrets = [form(key) for key in secrets if key for form in (str, quote, quote_plus)]
        self._key_name = key_name
        self._next_turn = 0.0
        self._turns = threading.Lock()
        self._local = threading.local()
        self._hosts_reached: set[str] = set()

    def get(
        self,
        url: str,
        params: Mapping[str, Any] | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        stream: bool = False,
        accept: Iterable[int] = (),
    ) -> requests.Response:
        """A successful reply, or one with a status in `accept`. A host never reached is tried only once."""
        verify = network.ca_bundle() or True
        for wait_s in (*WAITS_S, None):
            self._wait_for_turn()
            try:
                host = urlsplit(url).netloc.rpartition("@")[2]
                reply = self._session.get(
                    url, params=params, headers=headers, stream=stream, timeout=TIMEOUT_S, verify=verify
                )
            except ValueError as error:
                if self._key_name and isinstance(error, InvalidHeader | UnicodeEncodeError):
                    raise Refused(
                        f"{self._key_name} holds a character that no key has; set it again."
                    ) from None
                raise Unavailable("the address or a header is malformed") from None
            except requests.RequestException as error:
                # The error's own text holds the whole address, and so perhaps a key.
                cause = f"{host} cannot be reached ({type(error).__name__})"
                if "CERTIFICATE_VERIFY_FAILED" in str(error):
                    cause = f"the certificate of {host} is signed by no authority in SSL_CERT_FILE"
                if host not in self._hosts_reached and isinstance(error, requests.ConnectionError):
                    break
            else:
                self._hosts_reached.add(host)
                if reply.ok or reply.status_code in accept:
                    return reply
                reply.close()
                cause = f"{host} answered {reply.status_code}"
                if reply.status_code == 401 and self._key_name:
                    raise Refused(f"{self.service} refused the key; check {self._key_name}.")
                if reply.status_code in (404, 410):
                    raise Gone(self.redact(cause))
                if reply.status_code < 500 and reply.status_code not in (408, 429):
                    break
                if wait_s is not None and (asked := reply.headers.get("Retry-After", "")).isdecimal():
                    wait_s = min(int(asked), MAX_WAIT_S)
                if reply.status_code == 429 and wait_s:
                    self.pause(wait_s)
                    continue
            time.sleep(wait_s or 0)
        raise Failed(self.redact(cause))

    def json(self, url: str, params: Mapping[str, Any] | None = None) -> Any:
        try:
            return self.get(url, params).json()
        except ValueError:
            raise Failed(f"{self.service} answered with something other than JSON") from None

    def pause(self, seconds: float) -> None:
        """Hold back every thread, as when the service says to slow down."""
        with self._turns:
            self._next_turn = max(self._next_turn, time.monotonic() + seconds)

    def redact(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text

    def _wait_for_turn(self) -> None:
        with self._turns:
            now = time.monotonic()
            turn = max(now, self._next_turn)
            self._next_turn = turn + self._gap_s
        time.sleep(turn - now)

    @property
    def _session(self) -> requests.Session:
        if not hasattr(self._local, "session"):
            self._local.session = requests.Session()
            self._local.session.headers.update(self._headers)
        return self._local.session


def public_address(url: str) -> str:
    """An address without its user, password and query, any of which may be a key."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
