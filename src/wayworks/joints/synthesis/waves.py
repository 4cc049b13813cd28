"""Elastic waves in a section of lining: velocity and stress on a staggered grid, in two dimensions.

Arrays are (depth, along). Row 0 is the face, and carries vz and the shear stress, which is zero there.
Cell (j, i) has vz at (j, i), normal stresses at (j + ½, i), vx at (j + ½, i + ½) and shear at (j, i + ½).
"""

from dataclasses import dataclass

import numpy as np

from wayworks.common.compiled import kernel, step

VX, VZ, SXX, SZZ, SXZ = range(5)
_C11, _C13, _C33, _SHEAR, _KEPT = range(5)
_SPONGE_M, _SPONGE_LOSS = 0.3, 6.0  # nepers, one way through
_STIRRED = 1e-18  # a field of exact zeros fills with subnormal numbers, which are slow


@dataclass(frozen=True)
class Lining:
    """A plate that is free on both faces, and swallows waves beyond its length."""

    p_speed: float  # m/s
    poisson: float
    thickness_m: float
    length_m: float = 0.7
    density: float = 2400.0


@dataclass(frozen=True)
class Joint:
    """A linear-slip interface that runs in from the face. Its shear stiffness is half the normal one."""

    at_m: float
    depth_m: float
    stiffness: float  # Pa/m


@dataclass(frozen=True)
class Delamination:
    """An open crack that runs along under the face."""

    from_m: float
    to_m: float
    depth_m: float


@dataclass(frozen=True)
class Contact:
    """Where a force acts or a gauge listens: vz at the face, or vx through the whole thickness."""

    at_m: float
    component: int = VZ


def respond(
    lining: Lining,
    flaw: Joint | Delamination | None,
    force: np.ndarray,
    source: Contact,
    gauge: Contact,
    *,
    cell_m: float,
    step_s: float,
) -> np.ndarray:
    """The gauge's velocity in m/s at each time step, for a force in N per metre of width."""
    margin, rows = round(_SPONGE_M / cell_m), round(lining.thickness_m / cell_m)
    shape = (rows + 1, round(lining.length_m / cell_m) + 2 * margin)
    medium = _stiffnesses(lining, shape)
    if isinstance(flaw, Joint):
        _slip(medium[:, :, margin + round(flaw.at_m / cell_m)], flaw, cell_m)
    elif flaw:
        first, end = (max(margin + round(each / cell_m), 0) for each in (flaw.from_m, flaw.to_m))
        _open(medium[:, :, first:end], int(flaw.depth_m / cell_m))
    courant = step_s / cell_m
    medium[:_KEPT] *= courant**2 / lining.density  # stresses are kept in units of velocity
    beyond = (
        np.maximum(np.abs(np.arange(shape[1]) - (shape[1] - 1) / 2) - (shape[1] / 2 - margin), 0) / margin
    )
    medium[_KEPT] = np.exp(-3 * _SPONGE_LOSS * lining.p_speed * step_s / _SPONGE_M * beyond**2)

    def cells(contact: Contact) -> np.ndarray:
        depths = [0] if contact.component == VZ else range(rows)
        return np.array([(contact.component, j, margin + round(contact.at_m / cell_m)) for j in depths])

    pushed = cells(source)
    mass = lining.density * cell_m**2 * (0.5 if source.component == VZ else rows)
    fields = np.random.default_rng(0).uniform(-_STIRRED, _STIRRED, (5, *shape)).astype(np.float32)
    fields[SXZ, [0, -1]] = 0
    heard = np.zeros(len(force))
    _propagate(fields, medium.astype(np.float32), pushed, force * step_s / mass, cells(gauge), heard)
    return heard


def _stiffnesses(lining: Lining, shape: tuple[int, int]) -> np.ndarray:
    modulus = lining.density * lining.p_speed**2
    lame = modulus * lining.poisson / (1 - lining.poisson)
    return np.array([modulus, lame, modulus, (modulus - lame) / 2, 1])[:, None, None] * np.ones(shape)


def _slip(column: np.ndarray, joint: Joint, cell_m: float) -> None:
    """Add the joint's compliance to the cells that it cuts (Coates and Schoenberg 1995)."""
    cut = column[:, : round(joint.depth_m / cell_m)]
    weakness = cut[_C11] / (cut[_C11] + joint.stiffness * cell_m)
    cut[_C33] -= weakness * cut[_C13] ** 2 / cut[_C11]
    cut[[_C11, _C13]] *= 1 - weakness
    cut[_SHEAR] = 1 / (1 / cut[_SHEAR] + 2 / (joint.stiffness * cell_m))


def _open(columns: np.ndarray, row: int) -> None:
    """No stress crosses this row of cells, so the crack lies at its middle."""
    columns[[_C11, _C13, _C33], row] = 0
    columns[_SHEAR, row : row + 2] = 0


@kernel
def _propagate(
    fields: np.ndarray,
    medium: np.ndarray,
    pushed: np.ndarray,
    kicks: np.ndarray,
    gauge: np.ndarray,
    heard: np.ndarray,
) -> None:
    bottom = fields.shape[1] - 1
    for now in range(len(kicks)):
        for j in range(bottom):
            _accelerate_along(fields, medium, j)
        for j in range(1, bottom):
            _accelerate_inwards(fields, medium, j)
        _accelerate_face(fields, medium, 0, 0, np.float32(2))
        _accelerate_face(fields, medium, bottom, bottom - 1, np.float32(-2))
        for cell in pushed:
            fields[cell[0], cell[1], cell[2]] += kicks[now]
        for cell in gauge:
            heard[now] += fields[cell[0], cell[1], cell[2]] / len(gauge)
        for j in range(bottom):
            _stretch(fields, medium, j)
        for j in range(1, bottom):
            _shear(fields, medium, j)


@step
def _accelerate_along(fields: np.ndarray, medium: np.ndarray, j: int) -> None:
    vx = fields[VX, j]
    sxx = fields[SXX, j]
    above = fields[SXZ, j]
    below = fields[SXZ, j + 1]
    kept = medium[_KEPT, 0]
    for i in range(len(vx) - 1):
        vx[i] = kept[i] * vx[i] + (sxx[i + 1] - sxx[i] + below[i] - above[i])


@step
def _accelerate_inwards(fields: np.ndarray, medium: np.ndarray, j: int) -> None:
    vz = fields[VZ, j]
    sxz = fields[SXZ, j]
    above = fields[SZZ, j - 1]
    below = fields[SZZ, j]
    kept = medium[_KEPT, 0]
    for i in range(len(vz) - 1):
        vz[i + 1] = kept[i + 1] * vz[i + 1] + (sxz[i + 1] - sxz[i] + below[i + 1] - above[i + 1])


@step
def _accelerate_face(fields: np.ndarray, medium: np.ndarray, j: int, inner: int, pull: np.float32) -> None:
    """A face's node has half a cell's mass, and stress on one side only."""
    vz, szz, kept = fields[VZ, j], fields[SZZ, inner], medium[_KEPT, 0]
    for i in range(len(vz) - 1):
        vz[i + 1] = kept[i + 1] * vz[i + 1] + pull * szz[i + 1]


@step
def _stretch(fields: np.ndarray, medium: np.ndarray, j: int) -> None:
    vx = fields[VX, j]
    above = fields[VZ, j]
    below = fields[VZ, j + 1]
    sxx = fields[SXX, j]
    szz = fields[SZZ, j]
    c11, c13, c33, kept = medium[_C11, j], medium[_C13, j], medium[_C33, j], medium[_KEPT, 0]
    for i in range(len(vx) - 1):
        along, inwards = vx[i + 1] - vx[i], below[i + 1] - above[i + 1]
        sxx[i + 1] = kept[i + 1] * sxx[i + 1] + c11[i + 1] * along + c13[i + 1] * inwards
        szz[i + 1] = kept[i + 1] * szz[i + 1] + c13[i + 1] * along + c33[i + 1] * inwards


@step
def _shear(fields: np.ndarray, medium: np.ndarray, j: int) -> None:
    sxz, vz, above, below = fields[SXZ, j], fields[VZ, j], fields[VX, j - 1], fields[VX, j]
    modulus, kept = medium[_SHEAR, j], medium[_KEPT, 0]
    for i in range(len(sxz) - 1):
        sxz[i] = kept[i] * sxz[i] + modulus[i] * (vz[i + 1] - vz[i] + below[i] - above[i])
