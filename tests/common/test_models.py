import numpy as np
import pytest

from wayworks import InputError
from wayworks.common.models import model_bytes, opened_model


def load_model(path, **expected):
    with opened_model(path, **expected) as contents:
        return contents


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "model.safetensors"
    path.write_bytes(
        model_bytes({"turned": np.arange(6).reshape(2, 3).T}, kind="toy", version=2, details={"name": "ä"})
    )
    return path


def test_a_transposed_array_survives_saving(model):
    arrays, details = load_model(model, kind="toy", version=2)
    assert (arrays["turned"].tolist(), details) == ([[0, 3], [1, 4], [2, 5]], {"name": "ä"})


@pytest.mark.parametrize(
    ("kind", "version", "message"), [("other", 2, 'kind is "toy"'), ("toy", 1, "a newer Wayworks")]
)
def test_another_kind_or_a_newer_format_is_refused(model, kind, version, message):
    with pytest.raises(InputError, match=message):
        load_model(model, kind=kind, version=version)


def test_a_cut_off_file_is_refused(model):
    model.write_bytes(model.read_bytes()[:-5])
    with pytest.raises(InputError, match="damaged"):
        load_model(model, kind="toy", version=2)
