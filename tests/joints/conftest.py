import pytest

from wayworks import joints


@pytest.fixture(scope="session")
def cored():
    return joints.synthesise(count=192).survey


@pytest.fixture(scope="session")
def unseen():
    return joints.synthesise(count=96, seed=5).survey


@pytest.fixture(scope="session")
def trained(cored):
    return joints.train(cored, tuner="none", epochs=25)
