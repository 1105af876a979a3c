"""The helpers that find the way, and the NumPy grids. Most are held against a plain search."""

import math

import numpy as np
import pytest
from battlefield_moves import field, move
from hypothesis import given
from hypothesis import strategies as st

WALL = """
    . . p . .
    K . p . c
    . . p . .
    . . . . .
"""


@st.composite
def boards(draw):
    """A knight among obstacles and land, and some square of the board."""
    width, height = draw(st.integers(1, 8)), draw(st.integers(1, 8))
    cells = draw(st.lists(st.sampled_from("pp..01"), min_size=64, max_size=64))
    squares = st.tuples(st.integers(0, width - 1), st.integers(0, height - 1))
    x, y = draw(squares)
    cells[y * 8 + x] = "K"
    state = field("\n".join(" ".join(cells[row * 8 :][:width]) for row in range(height)))
    return state, state.at((x, y)), draw(squares)


def steps(one, other):
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def squares_of(state):
    return [(x, y) for x in range(state.width) for y in range(state.height)]


def walks(state, start):
    """The steps to each empty square that can be reached."""
    found, empty = {start: 0}, [pos for pos in squares_of(state) if state.at(pos) is None]
    for here in (queue := [start]):
        for pos in empty:
            if pos not in found and steps(here, pos) == 1:
                found[pos] = found[here] + 1
                queue.append(pos)
    return found


def test_distance_counts_a_diagonal_as_one_step_and_ignores_pieces():
    state = field(WALL)
    assert state.distance(state.at((0, 1)), state.at((4, 1))) == 4
    assert state.distance((0, 0), [2, 3]) == 3


def test_neighbours_are_on_the_board_and_empty_if_asked():
    state = field(WALL)
    assert state.neighbours((0, 0)) == [(1, 0), (0, 1), (1, 1)]
    assert state.neighbours((0, 0), empty=True) == [(1, 0), (1, 1)]
    assert len(state.neighbours(state.at((2, 1)))) == 8


def test_nearest_gives_what_it_was_given_and_breaks_ties_by_the_straight_line():
    state = field(WALL)
    knight = state.at((0, 1))
    assert state.nearest(knight, state.enemies) == state.at((2, 1))
    assert state.nearest(knight, iter([(4, 1), (3, 3)])) == (3, 3)
    assert state.nearest(knight, []) is None


def test_step_toward_goes_round_a_wall():
    state = field(WALL)
    assert state.step_toward(state.at((0, 1)), state.at((4, 1))) == (1, 2)


@pytest.mark.parametrize(
    ("diagram", "goal"),
    [("K c .", (1, 0)), ("K . c", (0, 0)), ("K . c", None), (". K p . c", (4, 0))],
    ids=["beside it", "there", "no goal", "no way"],
)
def test_step_toward_is_none_when_no_step_helps(diagram, goal):
    state = field(diagram)
    assert state.step_toward(state.knights[0], goal) is None


@given(boards())
def test_step_toward_starts_a_shortest_way_to_as_near_as_can_be_reached(board):
    state, knight, goal = board

    def best(start):
        return min((steps(pos, goal), far) for pos, far in walks(state, start).items())

    gap, far = best(knight.pos)
    step = state.step_toward(knight, goal)
    if far == 0:
        assert step is None
    else:
        assert step in state.neighbours(knight, empty=True)
        assert best(step) == (gap, far - 1)


def test_step_away_leads_farthest_from_the_nearest_threat():
    state = field("""
        k . . .
        . . P .
        . . . .
        . . . k
    """)
    peasant, (first, second) = state.at((2, 1)), state.enemies
    assert state.step_away(peasant, [first]) == (3, 2)
    assert state.step_away(peasant, [first, second]) == (3, 0)


def test_step_away_is_none_when_cornered_or_safe():
    state = field("P . k")
    assert state.step_away(state.mine[0], state.enemies) is None
    assert state.step_away((1, 0), []) is None


def test_nearest_land_is_for_the_piece_s_ruler_or_else_the_viewer():
    state = field("P 0 1 p 1 .")
    assert state.nearest_land(state.at((0, 0))) == (2, 0)
    assert state.nearest_land(state.at((3, 0))) == (1, 0)
    assert state.nearest_land((3, 0)) in [(2, 0), (4, 0)]
    assert field("P 0 c").nearest_land((0, 0)) is None


@given(boards())
def test_nearest_land_is_the_nearest_empty_square_that_is_not_owned(board):
    state, knight, _ = board

    def remoteness(pos):
        return steps(pos, knight.pos), math.dist(pos, knight.pos)

    wanted = [pos for pos in squares_of(state) if not state.at(pos) and state.land_at(pos) != 0]
    found = state.nearest_land(knight)
    assert found in (wanted or [None])
    assert all(remoteness(found) <= remoteness(pos) for pos in wanted)


def test_distances_end_on_pieces_but_pass_over_them_only_if_asked():
    state = field("K . p . c")
    assert state.distances(state.mine)[:, 0].tolist() == [0, 1, 2, math.inf, math.inf]
    assert state.distances(state.mine, through_pieces=True)[:, 0].tolist() == [0, 1, 2, 3, 4]
    assert state.distances([(0, 0), (4, 0)])[:, 0].tolist() == [0, 1, 2, 1, 0]
    assert np.isinf(state.distances([])).all()


@given(boards())
def test_distances_are_those_of_a_plain_search(board):
    state, knight, _ = board
    grid, expected = state.distances([knight]), walks(state, knight.pos)
    for pos in squares_of(state):
        assert state.at(pos) or grid[pos] == expected.get(pos, math.inf)


def test_distances_count_past_255():
    state = field(" ".join("K" + "." * 255) + "/" + " ".join("p" * 255 + ".") + "/" + ". " * 256)
    assert state.distances(state.mine)[0, 2] == 510


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, np.argwhere])
def test_distances_start_from_a_grid_of_booleans_or_an_array_of_squares(form):
    state = field("K . 1 / . . . / . . . / 1 . c")
    assert (state.distances(form(state.land == 1)) == state.distances([(2, 0), (0, 3)])).all()


def test_a_grid_of_the_wrong_shape_is_refused():
    state = field(WALL)
    with pytest.raises(ValueError, match=r"shape \(5, 4\), not \(4, 5\)"):
        state.distances(state.occupied.T)


def test_the_grids_are_indexed_by_pos():
    state = field("""
        P . 1
        0 c .
    """)
    assert state.land.tolist() == [[-1, 0], [-1, -1], [1, -1]]
    assert state.occupied.tolist() == [[True, False], [False, True], [False, False]]
    assert [state.land_at(pos) for pos in [(2, 0), (0, 1), state.mine[0]]] == [1, 0, -1]


@pytest.mark.parametrize("name", ["land", "occupied"])
def test_a_grid_is_a_snapshot_that_cannot_be_written(name):
    state = field("P . c")
    grid = getattr(state, name)
    before = grid.tolist()
    with pytest.raises(ValueError, match="read-only"):
        grid[1, 0] = 1
    with pytest.raises(ValueError, match="WRITEABLE"):
        grid.flags.writeable = True
    move(state, (0, 0), (1, 0))
    assert grid.tolist() == before != getattr(state, name).tolist()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda state: state.land_at((-1, 0)), ValueError, r"\(-1, 0\) is off the 3x1 board"),
        (lambda state: state.step_toward((0, 0), (3, 0)), ValueError, "goal: .* off the"),
        (lambda state: state.step_away((0, 0), [(0, 1)]), ValueError, "threats: .* off the"),
        (lambda state: state.distances([(0, 9)]), ValueError, "sources: .* off the"),
        (lambda state: state.distances((0, 0)), TypeError, "each of sources"),
        (lambda state: state.step_away((0, 0), state.piece(1)), TypeError, "must be a list"),
        (lambda state: state.nearest((0, 0), None), TypeError, "among must be a list"),
        (lambda state: state.distance((0, 0), None), TypeError, "other must be a piece or"),
        (lambda state: state.neighbours((0.5, 0)), TypeError, "place must be"),
        (lambda state: state.enemy("knights"), ValueError, "knights"),
        (lambda state: state.has_acted(0), TypeError, "piece must be a piece"),
    ],
)
def test_a_wrong_argument_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call(field("K . c"))
