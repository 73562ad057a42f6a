"""Rank the rows of a table with URMC, and watch its attributes attract and repel.

The imports are lazy, so importing the package loads none of its dependencies.
"""

lazy from . import charts, datasets
lazy from .analysis.comparison.comparison import compare
lazy from .analysis.experiment import experiment
lazy from .analysis.movement import movement
lazy from .analysis.stability.stability import stability
lazy from .errors import InputError, Remedy
lazy from .exercises.exercise import exercise
lazy from .publish.animation import save_gif
lazy from .publish.images import save_image
lazy from .publish.table_export import to_latex, to_markdown
lazy from .ranking.diagnostics.finding import Finding
lazy from .ranking.model import Model, fit, load_model
lazy from .ranking.ranking import Ranking, rank
lazy from .ranking.reporting.direction_summary import Side
lazy from .ranking.schema import infer_schema
lazy from .ranking.serialization.pickle_migration import read_pickle
lazy from .tables.read_table import read_table
lazy from .widgets.explorer import Explorer, explore
lazy from .widgets.lesson import lesson
lazy from .widgets.poles import Poles

__version__ = "0.3.0"
__all__ = [
    "Explorer",
    "Finding",
    "InputError",
    "Model",
    "Poles",
    "Ranking",
    "Remedy",
    "Side",
    "charts",
    "compare",
    "datasets",
    "exercise",
    "experiment",
    "explore",
    "fit",
    "infer_schema",
    "lesson",
    "load_model",
    "movement",
    "rank",
    "read_pickle",
    "read_table",
    "save_gif",
    "save_image",
    "stability",
    "to_latex",
    "to_markdown",
]
