"""The built-in suites, and the names that a suite in another package needs."""

from placebench.config.settings import DatasetSettings, InputPath
from placebench.errors import InputError
from placebench.evaluation.suite import Analysis, BuildStep, Dataset, Log, Suite, Trial
from placebench.evaluation.tables import ANSWERS, ITEM_SCORES, METRICS
from placebench.graph.step import Finding, Output
from placebench.journal.messages import RECEIVED, Ask, Question, Reply, Request
from placebench.output.exports import Exports, Heading
from placebench.output.section import Column, Figure, Section
from placebench.storage.schema import DATASET, TRIAL, Table

__all__ = [
    "ANSWERS",
    "DATASET",
    "ITEM_SCORES",
    "METRICS",
    "RECEIVED",
    "TRIAL",
    "Analysis",
    "Ask",
    "BuildStep",
    "Column",
    "Dataset",
    "DatasetSettings",
    "Exports",
    "Figure",
    "Finding",
    "Heading",
    "InputError",
    "InputPath",
    "Log",
    "Output",
    "Question",
    "Reply",
    "Request",
    "Section",
    "Suite",
    "Table",
    "Trial",
]
