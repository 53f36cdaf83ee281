"""Minimax for Bobail. Run it, or enter it in a config with `type = "python"`."""

import tournoi

DEPTH = 4


def worth(state: tournoi.State, seat: int, depth: int, low: float, high: float) -> float:
    """What `seat` can be sure of, where only results between `low` and `high` matter."""
    if state.payoffs is not None:
        return state.payoffs[seat - 1]
    if depth == 0:
        bobail_row = "ABCDE".index(state.view(seat)["bobail"][0])
        rows_from_home = bobail_row if seat == 1 else 4 - bobail_row
        return 0.7 - 0.1 * rows_from_home
    for move in state.legal:
        value = worth(state.play(move), seat, depth - 1, low, high)
        # A turn has two moves, so ask who moves instead of taking turns.
        if state.mover == seat:
            low = max(low, value)
        else:
            high = min(high, value)
        if low >= high:
            break
    return low if state.mover == seat else high


class Minimax(tournoi.Agent):
    def choose(self, turn: tournoi.Turn) -> str:
        state = turn.sample()
        turn.rng.shuffle(turn.legal)
        return max(turn.legal, key=lambda move: worth(state.play(move), turn.seat, DEPTH - 1, 0, 1))


if __name__ == "__main__":
    print(tournoi.run("bobail", {"minimax": Minimax}, set={"match.games": 100}))
