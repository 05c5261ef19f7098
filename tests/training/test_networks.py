import json

import cv2
import numpy as np
import pytest

from referee.vision.networks import outputs

pytestmark = pytest.mark.slow
TINY = {
    "width": 16,
    "portraits": 8,
    "pictures": 1,
    "scenes": 1,
    "renderings_first": 1,
    "renderings_held_out": 1,
    "rays": 1,
}


def test_a_tiny_run_goes_on_from_its_checkpoint_and_gives_networks_that_opencv_runs(tmp_path):
    torch = pytest.importorskip("torch")
    run = pytest.importorskip("training.run")
    torch.set_num_threads(1)
    recipe, checkpoint = run.Recipe(steps=3, renderings_kept=1, **TINY), tmp_path / "progress.pt"
    run.train(recipe, tmp_path / "first", 0, checkpoint)
    run.train(recipe, tmp_path / "again", 0, checkpoint)  # it has no steps left to take
    assert (tmp_path / "first/finder.onnx").read_bytes() == (tmp_path / "again/finder.onnx").read_bytes()
    assert 0 <= json.loads((tmp_path / "first/networks.json").read_text())["validation"]["sure_bar"] <= 1
    for name, inputs, shape in (
        ("reader", run.READER_INPUTS, (1, outputs.COUNT)),
        ("finder", run.FINDER_INPUTS, (1, outputs.MAPS, 16, 24)),
    ):
        network = cv2.dnn.readNetFromONNX(str(tmp_path / "first" / f"{name}.onnx"))
        for label, size in inputs.items():
            network.setInput(np.ones((1, *size), np.float32), label)
        answers = network.forward()
        assert answers.shape == shape
        assert np.isfinite(answers).all()
        assert answers.any()


def test_a_seed_always_gives_the_same_table():
    pytest.importorskip("torch")
    scenes = pytest.importorskip("training.scenes")
    one, again, other = (scenes.scene(seed) for seed in ((0, 1), (0, 1), (0, 2)))
    assert all(np.array_equal(one[name], again[name]) for name in one)
    assert not np.array_equal(one["textures"], other["textures"])
