"""Options of `explore` that are refused before anything is served."""

import pytest

import beliefnet as bn


@pytest.mark.parametrize(
    ("options", "named"), [({"browser": "no"}, "browser"), ({"browser": False, "port": True}, "port")]
)
def test_an_option_of_the_wrong_type_is_refused(options, named):
    with pytest.raises(bn.BeliefnetError, match=named):
        bn.explore(bn.Network([bn.Node("x", ["a", "b"], [0.5, 0.5])]), **options)
