import pytest

from egocast.errors import EgocastError, InputError
from egocast_engines.optional_dependencies import require_extra
from egocast_engines.paths import AVATAR_WEIGHTS_DIRECTORY, ModelPaths


def test_get_path_prefers_file_in_weights_directory(tmp_path):
    (tmp_path / "front.onnx").touch()
    assert ModelPaths(tmp_path).get_path("front") == tmp_path / "front.onnx"


def test_get_path_returns_shipped_file_when_not_replaced(tmp_path):
    (tmp_path / "front.onnx").touch()
    assert ModelPaths(tmp_path).get_path("skirt") == AVATAR_WEIGHTS_DIRECTORY / "skirt.onnx"


def test_model_paths_rejects_missing_directory(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        ModelPaths(tmp_path / "mistyped")


def test_model_paths_rejects_directory_without_known_network(tmp_path):
    (tmp_path / "other.onnx").touch()
    with pytest.raises(InputError, match=r"contains none of .*front\.onnx"):
        ModelPaths(tmp_path)


def test_require_extra_names_module_and_install_command():
    with (
        pytest.raises(EgocastError, match=r"absent is missing; run `pip install '\.\[train\]'`"),
        require_extra("train"),
    ):
        __import__("absent.submodule")


def test_require_extra_does_not_convert_missing_egocast_module():
    with pytest.raises(ModuleNotFoundError), require_extra("train"):
        __import__("egocast_engines.absent")
