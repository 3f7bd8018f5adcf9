"""Write reference cases for 2D overlap, distance, ray and shape-cast queries.

Two shapes overlap when their signed distance is negative; touching is not overlap.
Every shape is a convex core (a point, a segment or a polygon) grown by a radius.
Answers come from the Minkowski difference of the cores, in rational arithmetic up to
the sines, cosines and square roots. GEOS then confirms each answer on the shapes
themselves, without that difference. Any disagreement stops the program.
"""

import argparse
import cmath
import json
import math
import struct
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from random import Random
from typing import Any

import shapely  # type: ignore[import-untyped, unused-ignore]
from shapely import affinity

Shape = dict[str, Any]
Case = dict[str, Any]
Vec = tuple[Fraction, Fraction]
Hull = list[Vec]

ROUNDING = 16 * 2.0**-23  # Tolerance per unit of a case's extent.
TURN = 0.01  # A normal that rounding could turn further than this is not given.
BASIC = ["point", "circle", "aabb", "rect"]
KINDS = [*BASIC, "capsule", "segment", "polygon"]
AXES = [1 + 0j, 1j, -1 + 0j, -1j]
FIFTHS = [n * axis for n in (5, 5, 3 + 4j, 4 + 3j) for axis in AXES]  # All of length 5.


# Numbers and shapes. Rounded vectors are complex numbers; exact ones are `Vec`s.


def f32(x: float) -> float:
    return float(struct.unpack("f", struct.pack("f", x))[0]) + 0.0


def xy(z: complex) -> list[float]:
    return [f32(z.real), f32(z.imag)]


def exact(z: complex) -> Vec:
    return Fraction(z.real), Fraction(z.imag)


def rounded(p: Vec) -> complex:
    return complex(float(p[0]), float(p[1]))


def dot(u: complex, v: complex) -> float:
    return u.real * v.real + u.imag * v.imag


def position(shape: Shape) -> complex:
    return complex(*shape["at"])


def moved(shape: Shape, by: complex) -> Shape:
    return {**shape, "at": xy(position(shape) + by)}


def point(at: complex) -> Shape:
    return {"kind": "point", "at": xy(at)}


def outline(shape: Shape) -> list[complex]:
    """The vertices of the core, in the shape's own frame."""
    if "size" in shape:
        w, h = shape["size"]
        return [complex(x * w, y * h) / 2 for x, y in product((-1, 1), repeat=2)]
    ends = [shape["a"], shape["b"]] if "a" in shape else [[0, 0]]
    return [complex(*p) for p in shape.get("points", ends)]


def radii(*shapes: Shape) -> float:
    return float(sum(s.get("radius", 0) for s in shapes))


def extent(a: Shape, b: Shape) -> float:
    """The largest length that arises when working relative to either shape."""
    reach = sum(max(map(abs, outline(s))) for s in (a, b))
    return abs(position(b) - position(a)) + reach + radii(a, b)


def brief(x: float) -> float:
    return float(f"{x:.3g}")


def unit(n: complex | None) -> list[float] | None:
    return None if n is None else [round(n.real, 7) + 0.0, round(n.imag, 7) + 0.0]


# The answers. Moving a by t makes it overlap b when t is inside b - a grown by the radii.


def core(shape: Shape) -> Hull:
    x, y = exact(position(shape))
    c, s = exact(cmath.rect(1, shape.get("angle", 0)))
    return [(x + c * u - s * v, y + s * u + c * v) for u, v in map(exact, outline(shape))]


def convex_hull(points: list[Vec]) -> Hull:
    """Counter-clockwise and strictly convex; one or two points when there is no area."""
    ordered = sorted(set(points))
    hull: Hull = []
    for run in (ordered, ordered[::-1]):
        chain: Hull = []
        for x, y in run:
            while len(chain) > 1:
                (px, py), (qx, qy) = chain[-2:]
                if (qx - px) * (y - py) > (qy - py) * (x - px):
                    break
                chain.pop()
            chain.append((x, y))
        hull += chain[:-1]
    return hull or ordered


def difference(a: Shape, b: Shape) -> Hull:
    return convex_hull([(q[0] - p[0], q[1] - p[1]) for p, q in product(core(a), core(b))])


def edges(hull: Hull) -> list[tuple[Vec, Vec]]:
    return list(zip(hull, hull[1:] + hull[:1])) if len(hull) > 1 else []


def faces(hull: Hull) -> list[tuple[complex, complex, float]]:
    """The start, outward unit normal and length of each edge, which runs along normal * 1j."""
    spans = [(rounded(p), rounded((q[0] - p[0], q[1] - p[1]))) for p, q in edges(hull)]
    return [(p, -1j * e / abs(e), abs(e)) for p, e in spans]


def nearest(hull: Hull) -> tuple[Vec, bool]:
    """The boundary point nearest the origin, and whether the origin is strictly inside."""
    feet = hull[:1]
    for (px, py), (qx, qy) in edges(hull):
        ex, ey = qx - px, qy - py
        t = min(max(-(px * ex + py * ey) / (ex * ex + ey * ey), Fraction(0)), Fraction(1))
        feet.append((px + t * ex, py + t * ey))
    inside = len(hull) > 2 and all(p[0] * q[1] > p[1] * q[0] for p, q in edges(hull))
    return min(feet, key=lambda p: p[0] ** 2 + p[1] ** 2), inside


def signed_distance(hull: Hull, radius: float) -> float:
    """From the origin to the grown hull. The sign, and a zero, are exact."""
    (x, y), inside = nearest(hull)
    square = x * x + y * y
    if inside or square == 0:
        return 0.0 - math.sqrt(square) - radius
    return float(square - Fraction(radius) ** 2) / (math.sqrt(square) + radius)


def contact_normal(hull: Hull, slack: float) -> complex | None:
    """From a toward b, unless an error of `slack` could turn it."""
    foot, inside = nearest(hull)
    gap = rounded(foot)
    if not inside and abs(gap) > slack / TURN:
        return gap / abs(gap)
    if len(hull) == 1:
        return None
    (p, n, length), *others = sorted(faces(hull), key=lambda f: dot(f[0], f[1]))
    tied = any(dot(q, m) < dot(p, n) + 2 * slack and abs(m - n) > TURN for q, m, _ in others)
    on_face = inside or 2 * slack < dot(-p, n * 1j) < length - 2 * slack
    return -n if on_face and not tied else None


def entry(hull: Hull, radius: float, start: complex, way: complex) -> tuple[float, complex]:
    """Distance and outward normal where a line of unit direction `way` enters the grown hull."""
    hits = []
    for p, n, length in faces(hull):
        if dot(way, n) < 0:
            t = (dot(p - start, n) + radius) / dot(way, n)
            if -1e-12 <= dot(start + t * way - p, n * 1j) / length <= 1 + 1e-12:
                hits.append((t, n))
    for p in map(rounded, hull):
        local = (p - start) / way
        if abs(local.imag) < radius:
            t = local.real - math.sqrt(radius**2 - local.imag**2)
            hits.append((t, (start + t * way - p) / radius))
    return min(hits, key=lambda hit: hit[0])


# The second opinion.


def require(agreed: bool, *what: object) -> None:
    if not agreed:
        raise SystemExit(f"disagreement: {what}")


def shifted(geometry: Any, by: complex) -> Any:
    return affinity.translate(geometry, by.real, by.imag)


def geos_core(shape: Shape, origin: complex) -> Any:
    local = shapely.MultiPoint([(p.real, p.imag) for p in outline(shape)]).convex_hull
    turned = affinity.rotate(local, shape.get("angle", 0), (0, 0), use_radians=True)
    return shifted(turned, position(shape) - origin)


def confirm(
    a: Shape,
    b: Shape,
    distance: float,
    normal: complex | None = None,
    path: tuple[complex, complex] = (0, 0),
) -> None:
    """Have GEOS confirm the signed distance and normal from a, swept along `path`, to b."""
    what = a, b, distance, normal, path
    scale = extent(a, b) + abs(path[1]) or 1.0
    eps, gap = 1e-10 * scale, distance + radii(a, b)
    depth = max(-gap, 0)
    ends = [shifted(geos_core(a, position(a)), t) for t in path]
    first, second = shapely.GeometryCollection(ends).convex_hull, geos_core(b, position(a))
    require(abs(first.distance(second) - max(gap, 0)) <= eps, "gap", what)
    if gap <= eps:
        # The shortest way out is across some edge: none may be shorter, and one must suffice.
        rings = [[complex(*p) for p in shapely.get_coordinates(g)] for g in (first, second)]
        sides = [q - p for ring in rings for p, q in pairwise(ring) if p != q]
        ways = AXES + [turn * e / abs(e) for e in sides for turn in (1j, -1j)]
        freed = (first.disjoint(shifted(second, u * (depth + 2 * eps))) for u in ways)
        stuck = (first.intersects(shifted(second, u * (depth - eps))) for u in ways)
        require(any(freed) and (depth <= eps or all(stuck)), "depth", what)
    if normal is not None:
        # Only along the normal does the distance grow as fast as b moves.
        after = first.distance(shifted(second, normal * (depth + scale)))
        require(abs(after - max(gap, 0) - scale) <= 10 * eps, "normal", what)


# Confirmed cases, or None where rounding could change the verdict.


def pair_case(a: Shape, b: Shape, touching: bool = False) -> Case | None:
    hull, slack = difference(a, b), brief(ROUNDING * extent(a, b))
    distance = signed_distance(hull, radii(a, b))
    require(not touching or distance == 0, "not touching", a, b)
    if not touching and abs(distance) <= slack:
        return None
    normal = contact_normal(hull, slack)
    confirm(a, b, distance, normal)
    answer = {"overlap": distance < 0, "distance": distance, "normal": unit(normal)}
    return {"a": a, "b": b, **answer, "tolerance": slack}


def first_hit(
    a: Shape, b: Shape, move: complex, slack: float, touching: bool = False
) -> tuple[float | None, complex | None, float] | None:
    """How far a travels before it meets b, the normal toward b, and that length's tolerance."""
    hull, radius, (dx, dy) = difference(a, b), radii(a, b), exact(move)
    start = signed_distance(hull, radius)
    swept = signed_distance(convex_hull(hull + [(x - dx, y - dy) for x, y in hull]), radius)
    if any(abs(d) <= slack and not (touching and d == 0) for d in (start, swept)):
        return None
    confirm(a, b, start)
    confirm(a, b, swept, path=(0, move))
    if swept >= 0 or start <= 0:
        return (None if swept >= 0 else 0.0), None, 0.0
    way = move / abs(move)
    t, n = entry(hull, radius, 0, way)
    confirm(a, b, 0, path=(0, t * way))
    confirm(a, b, 0, -n, path=(t * way, t * way))
    beside = [entry(hull, radius, side * slack * way, way) for side in (1j, -1j)]
    steady = all(abs(m - n) <= TURN for _, m in beside)
    return t, -n if steady else None, slack + max(abs(u - t) for u, _ in beside)


def ray_case(shape: Shape, origin: complex, direction: complex) -> Case | None:
    tip, direction = point(origin), complex(*xy(direction))
    size = extent(tip, shape)
    hit = first_hit(tip, shape, direction / abs(direction) * 2 * size, ROUNDING * size)
    if hit is None or (hit[0] and hit[1] is None):
        return None
    ray = {"shape": shape, "origin": tip["at"], "direction": xy(direction)}
    normal = unit(None if hit[1] is None else -hit[1])
    return {**ray, "distance": hit[0], "normal": normal, "tolerance": brief(hit[2])}


def cast_case(a: Shape, b: Shape, move: complex, touching: bool = False) -> Case | None:
    move = complex(*xy(move))
    if move == 0 or (radii(a, b) == 0 and len(difference(a, b)) < 3):
        return None  # A difference without area can be passed through but never overlapped.
    hit = first_hit(a, b, move, ROUNDING * (extent(a, b) + abs(move)), touching)
    if hit is None:
        return None
    answer = {"fraction": hit[0] and hit[0] / abs(move), "normal": unit(hit[1])}
    return {
        "a": a,
        "b": b,
        "translation": xy(move),
        **answer,
        "tolerance": brief(hit[2] / abs(move)),
    }


# Random shapes and placements.


def spread(rng: Random, low: float, high: float) -> float:
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def heading(rng: Random) -> complex:
    return cmath.rect(1, rng.uniform(0, math.tau))


def random_shape(rng: Random, kind: str, size: float, aspect: float = 0) -> Shape:
    """A shape about `size` long, lying along its own x axis if `aspect` is given."""
    w, h = size, size * (aspect or spread(rng, 0.3, 2))
    off = 0 if aspect else rng.choice([0, 0.4]) * heading(rng)

    def local(z: complex) -> complex:
        x, y = (round(v * 128) / 128 for v in ((z + off).real, (z + off).imag))
        return complex(x * 2 ** round(math.log2(w / 2)), y * 2 ** round(math.log2(h / 2)))

    shape: Shape = {"kind": "rect" if kind == "aabb" else kind, "at": [0.0, 0.0]}
    if kind in ("aabb", "rect"):
        shape["size"] = [f32(w), f32(h)]
    if kind in ("capsule", "segment"):
        end = 1 if aspect else rng.choice([1, 1j, heading(rng), heading(rng)])
        shape["a"], shape["b"] = xy(local(-end)), xy(local(end))
    if kind in ("circle", "capsule"):
        shape["radius"] = f32(w / 2 if kind == "circle" else h / 4)
    if kind == "polygon":
        count = rng.choice([3, 3, 4, 4, 5, *range(3, 13)])
        ring = [cmath.rect(1, math.tau * (i + 0.8 * rng.random()) / count) for i in range(count)]
        shape["points"] = [xy(rounded(p)) for p in convex_hull([exact(local(z)) for z in ring])]
    if kind not in ("point", "circle"):
        quarter = math.pi / 4 * rng.choice([-4, -2, -1, 1, 2, 3, 4])
        angle = rng.choices([rng.uniform(-7, 7), quarter, rng.uniform(-1e-3, 1e-3)], [8, 1, 1])[0]
        upright = kind == "aabb" or (kind != "rect" and rng.random() < 0.35)
        shape["angle"] = 0.0 if upright else f32(angle)
    return shape


def collapsed(rng: Random, shape: Shape) -> Shape:
    """The shape with at least one of its sizes set to zero, if it has any."""
    options: list[Shape] = []
    if "size" in shape:
        w, h = shape["size"]
        options += [{"size": size} for size in ([w, 0.0], [0.0, h], [0.0, 0.0])]
    if "radius" in shape:
        options.append({"radius": 0.0})
    if "a" in shape:
        options.append({"b": shape["a"]})
    return shape | rng.choice(options or [{}])


def placed(rng: Random, a: Shape, b: Shape, gap: float, corner: float = 0.3) -> Shape:
    """b, moved to about the signed distance `gap` from a; `corner` is the chance of no face."""
    hull, n = difference(a, b), heading(rng)
    spot = max(map(rounded, hull), key=lambda p: dot(p, n))
    if len(hull) > 1 and rng.random() > corner:
        p, n, length = rng.choice(faces(hull))
        spot = p + n * 1j * length * rng.random()
    return moved(b, -spot - n * (radii(a, b) + gap))


def grid_shape(rng: Random, kind: str) -> Shape:
    """An unrotated shape on a dyadic grid, its radius a multiple of five steps."""

    def spot(steps: int) -> complex:
        return complex(rng.randint(-steps, steps), rng.randint(-steps, steps)) / 4

    shape = random_shape(rng, kind, 1)
    start, ring = spot(8), [exact(spot(8)) for _ in range(rng.randint(1, 8))]
    ring += [exact(z) for z in (-1 - 1j, 1 - 1j, 1j)]
    grid = {
        "at": xy(spot(200)),
        "size": [rng.randint(1, 32) / 4, rng.randint(1, 32) / 4],
        "radius": rng.randint(1, 6) * 5 / 8,
        "a": xy(start),
        "b": xy(start + rng.choice([*FIFTHS, 2 + 1j, 1 - 3j, 1 + 1j]) * rng.randint(1, 4) / 4),
        "points": [xy(rounded(p)) for p in convex_hull(ring)],
        "angle": 0.0,
    }
    return {key: grid.get(key, value) for key, value in shape.items()}


def touching_pair(rng: Random, kinds: tuple[str, str]) -> tuple[Shape, Shape, complex, str]:
    """Two shapes in exact contact, a direction from b toward a, and the sort of contact."""
    a, b = (grid_shape(rng, kind) for kind in kinds)
    if rng.random() < 0.1:
        a = collapsed(rng, a)
    hull, radius, n = difference(a, b), radii(a, b), rng.choice(FIFTHS)
    if radius == 0 and len(hull) > 1 and rng.random() < 0.6:
        p, q = map(rounded, rng.choice(edges(hull)))
        n = (q - p) * -1j
    corners = [rounded(v) for v in hull]
    face = [v for v in corners if dot(v, n) == max(dot(w, n) for w in corners)]
    spot = face[0] + (face[-1] - face[0]) * rng.randint(0, 8) / 8
    if radius == 0 and len(hull) < 3:
        contact = "flat"
    elif spot in face:
        contact = "tangent" if radius else "corner"
    else:
        contact = "slope" if n.real and n.imag else "edge"
    return a, moved(b, -spot - n * (radius / 5)), n, contact


def draw_pair(rng: Random, tag: str, kinds: tuple[str, str]) -> Case | None:
    if tag == "touch":
        a, b, _, contact = touching_pair(rng, kinds)
        case = pair_case(a, b, touching=True)
        return case and {"tag": f"touch-{contact}", **case}
    size = spread(rng, 1, 100) if tag == "far" else spread(rng, 0.05, 500)
    ratio = {"contained": spread(rng, 0.02, 0.4), "ratio": spread(rng, 1e-4, 1e-2)}
    small = size * ratio.get(tag, spread(rng, 0.3, 3))
    aspect = {"cross": spread(rng, 0.02, 0.3), "sliver": spread(rng, 1e-4, 1e-2)}.get(tag, 0)
    home = heading(rng) * (spread(rng, 1e4, 1e6) if tag == "far" else 3 * size * rng.random())
    a = moved(random_shape(rng, kinds[0], size, aspect), home)
    b = moved(random_shape(rng, kinds[1], small, aspect), position(a))
    sign = rng.choice([-1, 1])
    if tag == "zero":
        whole = a
        a, b = collapsed(rng, a), rng.choice([b, collapsed(rng, b)])
        if a == whole:
            return None
    if tag == "identical":
        b = a
    elif tag in ("near-miss", "near-hit"):
        gap = ROUNDING * extent(a, placed(rng, a, b, 0)) * rng.uniform(1.2, 4)
        b = placed(rng, a, b, gap if tag == "near-miss" else -gap)
    elif tag in ("far", "ratio", "sliver", "circle-corner"):
        gap = sign * small * spread(rng, 1e-3, 0.5) * (aspect**0.5 or 1)
        b = placed(rng, a, b, gap, corner=1 if tag == "circle-corner" else 0.3)
    elif tag != "concentric":
        reach = (size + small) * 0.7 if tag in ("random", "zero") else size * 0.3
        b = moved(b, heading(rng) * reach * rng.random())
    if tag == "cross" and kinds == ("aabb", "aabb"):
        b["size"] = b["size"][::-1]

    def depths(inner: Shape, outer: Shape) -> list[float]:
        hulls = (difference(point(rounded(p)), outer) for p in core(inner))
        return [-signed_distance(hull, radii(outer)) for hull in hulls]

    if tag == "contained" and min(depths(b, a)) <= radii(b):
        return None
    if tag == "centre-inside" and min(depths(b, a)) <= 0:
        return None
    if tag == "cross" and (max(depths(b, a)) > -radii(b) or max(depths(a, b)) > -radii(a)):
        return None
    case = pair_case(a, b) if rng.random() < 0.5 else pair_case(b, a)
    if case is None or (tag in ("cross", "near-hit") and not case["overlap"]):
        return None
    if tag.startswith("near") and abs(case["distance"]) > 5 * case["tolerance"]:
        return None
    return None if tag == "near-miss" and case["overlap"] else case


def draw_ray(rng: Random, tag: str, kinds: tuple[str, str]) -> Case | None:
    size = spread(rng, 1, 100)
    home = heading(rng) * (spread(rng, 1e4, 1e6) if tag == "far-world" else size * rng.random())
    shape = moved(random_shape(rng, kinds[0], size), home)
    way = rng.choice(AXES) if tag == "axis" else heading(rng)
    aim = home + heading(rng) * size * 0.8 * rng.random()
    back = size * (spread(rng, 1e2, 1e4) if tag == "far-origin" else spread(rng, 1, 10))
    if tag == "grazing":
        if kinds[0] not in ("point", "circle") and rng.random() < 0.5:
            _, n, _ = rng.choice(faces(convex_hull(core(shape))))
            way = n * 1j * cmath.rect(1, rng.uniform(-0.02, 0.02))
        side = way * -1j
        rim = max(map(rounded, core(shape)), key=lambda p: dot(p, side))
        gap = rng.choice([-1, 1]) * ROUNDING * (back + size) * spread(rng, 2, 50)
        aim = rim + side * (radii(shape) + gap)
    origin = aim if tag == "inside" else aim - way * back
    length = rng.choice([1, spread(rng, 1e-3, 1e3)]) * (-1 if tag == "away" else 1)
    case = ray_case(shape, origin, way * length)
    if case is None or (tag == "inside") != (case["distance"] == 0):
        return None
    return None if tag == "away" and case["distance"] else case


def draw_cast(rng: Random, tag: str, kinds: tuple[str, str]) -> Case | None:
    if tag in ("slide", "away", "inward"):
        a, b, n, contact = touching_pair(rng, kinds)
        if tag == "slide":
            move = n * 1j * rng.choice([-1, 1]) * rng.randint(1, 16) / 4
            a = moved(a, -move * rng.choice([0, 0, 0.25, 0.5]))
        else:
            out = rng.randint(1, 8) * (1 if tag == "away" else -1)
            move = n * complex(out, rng.choice([0, rng.randint(-8, 8)])) / 8
        if tag == "slide" and contact not in ("edge", "slope"):
            return None
        if tag == "slide" and len(set(core(a))) == 1 and radii(a) == 0:
            return None  # A point is cast as a ray, which hits an edge that it runs along.
        case = cast_case(a, b, move, touching=True)
        if case is None or (tag == "inward") != (case["fraction"] == 0):
            return None
        return {"tag": f"{tag}-{contact}", **case}
    size, way = spread(rng, 0.1, 100), heading(rng)
    home = heading(rng) * size * 3 * rng.random()
    a = random_shape(rng, kinds[0], size * spread(rng, 0.3, 3))
    b = random_shape(rng, kinds[1], size)
    travel, wide = size * spread(rng, 2, 12), 1.5 * size
    if tag == "thin-wall":
        b = random_shape(rng, kinds[1], size * 30, spread(rng, 1e-5, 1e-3))
        travel, wide = size * spread(rng, 1e2, 1e4), 15 * size
    ahead = 0 if tag == "overlapped" else travel * rng.uniform(0.1, 1.15)
    a = moved(a, home + heading(rng) * wide * rng.random() - way * ahead)
    case = cast_case(a, moved(b, home), way * travel)
    return case if case and (tag == "overlapped") == (case["fraction"] == 0) else None


# The files.

PAIRS = {"random": 450, "near-miss": 250, "near-hit": 250, "touch": 400, "contained": 110}
PAIRS |= {"concentric": 80, "identical": 40, "cross": 110, "circle-corner": 120}
PAIRS |= {"centre-inside": 90, "sliver": 150, "ratio": 150, "far": 180, "zero": 120}
RAYS = {"random": 280, "axis": 160, "inside": 100, "grazing": 180, "away": 70}
RAYS |= {"far-origin": 130, "far-world": 80}
CASTS = {
    "random": 380,
    "thin-wall": 170,
    "overlapped": 90,
    "slide": 140,
    "away": 110,
    "inward": 110,
}


def suits(tag: str, a: str, b: str) -> bool:
    """Whether a family means anything for this pair of kinds."""
    thin = {a, b} - {"point", "circle"}
    if tag in ("circle-corner", "centre-inside"):
        return a in ("aabb", "rect", "polygon") and b == "circle"
    rules = {"identical": a == b, "sliver": bool(thin), "thin-wall": b in thin}
    rules |= {"cross": {a, b} == thin, "ratio": "point" not in (a, b)}
    return rules.get(tag, True)


def write(
    path: Path,
    draw: Callable[[str, tuple[str, str]], Case | None],
    families: dict[str, int],
    kinds: list[tuple[str, str]],
    rng: Random,
) -> None:
    cases: list[Case] = []
    for tag, count in families.items():
        suitable, goal = [k for k in kinds if suits(tag, *k)], len(cases) + count
        while len(cases) < goal:
            if case := draw(tag, rng.choice(suitable)):
                cases.append({"tag": tag, **case})
    path.write_text("".join(json.dumps(c, separators=(",", ":")) + "\n" for c in cases))
    print(f"{path.name}: {len(cases)} cases, all confirmed by GEOS {shapely.geos_version_string}")
    print("  " + ", ".join(f"{tag} {n}" for tag, n in Counter(c["tag"] for c in cases).items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    rng = Random(args.seed)
    every, basic = list(product(KINDS, KINDS)), list(product(BASIC, BASIC))
    more = [kinds for kinds in every if kinds not in basic]
    write(args.out / "pairs-basic.jsonl", partial(draw_pair, rng), PAIRS, basic, rng)
    write(args.out / "pairs-more.jsonl", partial(draw_pair, rng), PAIRS, more, rng)
    write(args.out / "rays.jsonl", partial(draw_ray, rng), RAYS, every, rng)
    write(args.out / "casts.jsonl", partial(draw_cast, rng), CASTS, every, rng)


if __name__ == "__main__":
    main()
