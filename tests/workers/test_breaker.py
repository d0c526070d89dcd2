from random import Random

from paragate_workers.breaker import BREAKER_WINDOW, breaker_trips


def test_it_is_armed_only_after_fifty_decisions():
    assert not breaker_trips([True] * 49)
    assert breaker_trips([True] * 50)


def test_it_trips_soon_after_everyone_starts_being_held():
    usual = [number % 5 == 0 for number in range(300)]
    assert not breaker_trips(usual)
    assert breaker_trips(usual + [True] * 20)


def test_it_trips_when_the_same_small_crowd_is_suddenly_all_held():
    holds = [False] * 200 + [True] * 36
    assert breaker_trips(holds, [f"w{number % 12}" for number in range(len(holds))])


def test_one_busy_cheater_cannot_switch_the_holds_off():
    workers = [f"w{number}" for number in range(30)] + ["cheater"] * 400
    assert not breaker_trips([worker == "cheater" for worker in workers], workers)


def test_an_ordinary_crowd_with_bursts_of_holds_never_trips_it():
    random = Random(2)
    holds, workers = [], []
    for number in range(400):
        sets = random.randint(1, 20)
        holds += [random.random() < 0.2] * sets
        workers += [f"w{number}"] * sets
        assert not breaker_trips(holds[-BREAKER_WINDOW:], workers[-BREAKER_WINDOW:])
