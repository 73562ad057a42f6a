"""Literal types of the engine's options. `urmc --help` imports them without loading NumPy."""

from typing import Literal

type NormalizeOption = Literal["max", "minmax", "rank"]
type TransformOption = Literal["log", "log1p", "sqrt"]
type OthersOption = Literal["keep", "follow", "higher"]
