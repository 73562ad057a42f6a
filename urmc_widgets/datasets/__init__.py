"""Example tables with their credit, licence and directions, and simulated tables."""

from .examples import Example, about, catalogue, load
from .simulation import KINDS, Simulation, simulate

__all__ = ["KINDS", "Example", "Simulation", "about", "catalogue", "load", "simulate"]
