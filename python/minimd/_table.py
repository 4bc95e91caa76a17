"""Turns Python functions into the file of `pair_style table`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from itertools import combinations_with_replacement, product
from typing import Union

import numpy as np

from minimd._library import Doubles, InputError

Function = Callable[[float], float]
Pair = tuple[Union[int, str], Union[int, str]]


def types_of(text: str, count: int) -> range:
    """Reads one atom type, or a range of them such as "2*3" or "*"."""
    match = re.fullmatch(r"([0-9]*)\*([0-9]*)|([0-9]+)", text)
    if match:
        first, last = int(match[1] or match[3] or 1), int(match[2] or match[3] or count)
        if 1 <= first <= last <= count:
            return range(first, last + 1)
    raise InputError(f"'{text}' is not an atom type from 1 to {count}, or a range of them")


def check_pairs(energies: Mapping[Pair, Function], force: object, count: int) -> None:
    """Finds what pair_coeff or a run would refuse only once the old pair style is gone."""
    missing = set(combinations_with_replacement(range(1, count + 1), 2))
    for i, j in energies:
        firsts, seconds = types_of(str(i), count), types_of(str(j), count)
        if "*" not in f"{i}{j}":
            firsts, seconds = sorted((firsts, seconds), key=min)
        if firsts[0] > seconds[-1]:
            raise InputError(f"in the pair {(i, j)}, the lower types must come first")
        missing -= set(product(firsts, seconds))
    if missing:
        raise InputError(f"the pair of atom types {min(missing)} has no function")
    for pair in force if isinstance(force, Mapping) else ():
        if pair not in energies:
            raise InputError(f"the pair {pair} has a force, but no energy under the same key")


def evaluate(function: Function, distances: Doubles) -> Doubles:
    values = np.array([function(r) for r in distances.tolist()], dtype=np.float64)
    if not np.isfinite(values).all():
        raise InputError(f"the function is not finite at r = {distances[~np.isfinite(values)][0]}")
    return values


def slope(function: Function, distances: Doubles) -> Doubles:
    """By differences of the fourth order. They lean inward at the ends, and so stay within them."""
    step = min(2e-4 * distances[0], (distances[-1] - distances[0]) / 8)
    middles = np.clip(distances, distances[0] + 2.001 * step, distances[-1] - 2.001 * step)
    offsets = np.arange(-2, 3)
    values = [evaluate(function, middles + offset * step) for offset in offsets]
    polynomials = np.polynomial.polynomial.polyfit(offsets, values, 4)
    slopes = np.polynomial.polynomial.polyder(polynomials) / step
    places = (distances - middles) / step
    return np.asarray(np.polynomial.polynomial.polyval(places, slopes, tensor=False))


def table_text(
    energy: Function, force: Function | None, inner: float, cutoff: float, points: int
) -> str:
    """One section, with the keyword T."""
    if not 0 < inner < cutoff < np.inf or not 3 <= points <= 1 << 20:
        raise InputError("a table needs 0 < inner < cutoff, and from 3 to 1,048,576 points")
    distances = np.linspace(inner, cutoff, points)
    distances[-1] = np.nextafter(cutoff, 0)  # where a function that ends at the cutoff still holds
    energies = evaluate(energy, distances)
    forces = evaluate(force, distances) if force else -slope(energy, distances)
    ends = np.gradient(forces, distances, edge_order=2)[[0, -1]]
    rows = zip(distances, energies, forces)
    return (
        f"T\nN {points} R {inner:.17g} {cutoff:.17g} FPRIME {ends[0]:.17g} {ends[1]:.17g}\n\n"
        + "".join(f"{n} {r:.17g} {u:.17g} {f:.17g}\n" for n, (r, u, f) in enumerate(rows, 1))
    )
