"""How the library's warnings, errors and tables show in Dagster."""

import contextlib
import logging
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import dagster as dg

from placebench.chain.stamps import Stamp
from placebench.errors import PlacebenchError
from placebench.hashing import digest
from placebench.schema import Table
from placebench.suites.base import Finding

MOST_IDS = 500


class _ToRunLog(logging.Handler):
    def __init__(self, context: dg.AssetExecutionContext) -> None:
        super().__init__(logging.INFO)
        self._log = context.log

    def emit(self, record: logging.LogRecord) -> None:
        self._log.log(record.levelno, record.getMessage())


@contextlib.contextmanager
def reported(context: dg.AssetExecutionContext) -> Iterator[None]:
    """Copy the library's log to the run's, and fail a user's mistake with its one sentence."""
    library, handler = logging.getLogger("placebench"), _ToRunLog(context)
    library.setLevel(logging.INFO)
    library.addHandler(handler)
    try:
        yield
    except PlacebenchError as error:
        raise dg.Failure(str(error), allow_retries=False) from error
    finally:
        library.removeHandler(handler)


def check_specs(
    asset: str,
    checks: Mapping[str, str],
    partitions: dg.PartitionsDefinition | None,
    blocking: bool = False,
) -> list[dg.AssetCheckSpec]:
    # Without partitions, one dataset's pass would hide another's failure.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Specifying a partitions_def on an AssetCheckSpec")
        return [
            dg.AssetCheckSpec(
                name, asset=asset, description=rule, partitions_def=partitions, blocking=blocking
            )
            for name, rule in checks.items()
        ]


def check_result(name: str, findings: list[Finding], is_error: bool = False) -> dg.AssetCheckResult:
    ids = list(dict.fromkeys(item for finding in findings for item in finding.ids))
    return dg.AssetCheckResult(
        check_name=name,
        passed=not findings,
        severity=dg.AssetCheckSeverity.ERROR if is_error else dg.AssetCheckSeverity.WARN,
        description=" ".join(finding.message for finding in findings[:10]) or None,
        metadata={"count": len(ids), "ids": dg.MetadataValue.json(ids[:MOST_IDS])} if ids else None,
    )


def check_results(names: Iterable[str], findings: list[Finding]) -> list[dg.AssetCheckResult]:
    return [check_result(name, [found for found in findings if found.check == name]) for name in names]


def schema_metadata(table: Table) -> dict[str, Any]:
    columns = [dg.TableColumn(name, kind, meaning) for name, (kind, meaning) in table.columns.items()]
    return {"dagster/column_schema": dg.TableSchema(columns), "dagster/table_name": table.name}


def data_version(stamp: Stamp) -> dg.DataVersion:
    return dg.DataVersion(digest([stamp.made_from, stamp.content]))
