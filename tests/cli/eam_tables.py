"""Small EAM tables of made-up metals, in each format."""

import functools
import math
from collections.abc import Callable

ELEMENTS = ["Aa", "Bb", "Cc"]


def _table(function: Callable[[float], float], count: int, step: float) -> str:
    values = [f"{function(k * step):.12e}" for k in range(count)]
    return "".join(" ".join(values[k : k + 7]) + "\n" for k in range(0, count, 7))


def _embedding(element: int, count: int, step: float) -> str:
    return _table(lambda rho: (1.5 + 0.2 * element) * (1 - math.sqrt(1 + rho)), count, step)


def _density(size: float, count: int, step: float) -> str:
    return _table(lambda r: size * math.exp(-3 * (r / 2.55 - 1)), count, step)


def _r_phi(r: float, size: float) -> float:
    return size * r * math.exp(-9 * (r / 2.55 - 1))


def funcfl(element: int, count: int = 300, cutoff: float = 4.9, rho_max: float = 40) -> str:
    """Its functions are not zero at the cutoff, so the last samples count."""
    r_step, rho_step = cutoff / (count - 1), rho_max / (count - 1)
    return (
        f"UNITS: metal\n29 {60 + 9 * element} 3.6 fcc\n"
        + f"{count} {rho_step} {count} {r_step} {cutoff}\n"
        + _embedding(element, count, rho_step)
        + _table(lambda r: math.sqrt(_r_phi(r, 0.012 + 0.002 * element)), count, r_step)
        + _density(1 + 0.1 * element, count, r_step)
    )


def setfl(finnis_sinclair: bool, count: int = 200) -> str:
    """No two of its functions are alike, so none can pass for another."""
    r_step, rho_step = 4.9 / (count - 1), 40 / count
    text = f"UNITS: metal\n\nthree\n3 {' '.join(ELEMENTS)}\n"
    text += f"{count + 1} {rho_step} {count} {r_step} 4.9\n"
    for i in range(3):
        text += f"29 {60 + 9 * i} 3.6 fcc\n" + _embedding(i, count + 1, rho_step)
        for j in range(3 if finnis_sinclair else 1):
            text += _density(1 + 0.1 * i - 0.13 * j, count, r_step)
    for pair in range(6):
        size = 0.16 + 0.01 * pair
        text += _table(functools.partial(_r_phi, size=size), count, r_step)
    return text


def symmetric(elements: int, count: int = 200) -> str:
    """An eam/fs file of E0, E1 and so on, in which any two give each other the same density."""
    r_step, rho_step = 4.9 / (count - 1), 40 / count
    text = f"UNITS: metal\n\nsymmetric\n{elements} {' '.join(f'E{i}' for i in range(elements))}\n"
    text += f"{count + 1} {rho_step} {count} {r_step} 4.9\n"
    for i in range(elements):
        text += f"29 {60 + 9 * i} 3.6 fcc\n" + _embedding(i, count + 1, rho_step)
        for j in range(elements):
            text += _density(1 + 0.03 * max(i, j) + 0.007 * min(i, j), count, r_step)
    for pair in range(elements * (elements + 1) // 2):
        text += _table(functools.partial(_r_phi, size=0.16 + 0.004 * pair), count, r_step)
    return text
