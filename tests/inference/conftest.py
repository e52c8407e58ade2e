import pytest

from beliefnet.inference import planner, program


@pytest.fixture(params=["whole", "cut", "divided"])
def strategy(request, monkeypatch):
    """Sends small networks down each of the paths that large ones take."""
    if request.param != "whole":
        monkeypatch.setattr(planner.Planner, "is_quick", property(lambda _: False))
    if request.param == "divided":
        monkeypatch.setattr(planner, "_SPLIT_FROM", 0)
        monkeypatch.setattr(planner, "_SPLIT_GAIN", 0)
        monkeypatch.setattr(program, "_SHARED_TERMS", 8)
    return request.param
