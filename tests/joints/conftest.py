import pytest

from wayworks import joints
from wayworks.joints.synthesis import lining_survey, slab_survey


@pytest.fixture(scope="session")
def cored():
    return joints.synthesise(count=192).survey


@pytest.fixture(scope="session")
def unseen():
    return joints.synthesise(count=96, seed=5).survey


@pytest.fixture(scope="session")
def wall():
    return lining_survey(seed=0)


@pytest.fixture(scope="session")
def slab():
    return slab_survey(seed=0)


@pytest.fixture(scope="session")
def trained(cored):
    return joints.train(cored, tuner="none", epochs=25)
