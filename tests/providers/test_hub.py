import logging

import pytest

from placebench.providers.hub import announce_download


@pytest.mark.local_model
def test_a_download_is_announced_until_the_weights_are_there(tmp_path, monkeypatch, caplog):
    from huggingface_hub import constants, utils

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    caplog.set_level(logging.INFO, "placebench")

    def is_announced(name):
        caplog.clear()
        announce_download(name)
        return "Downloading" in caplog.text

    assert is_announced("lab/tiny") and not is_announced(str(tmp_path))
    (snapshot := tmp_path / "models--lab--tiny/snapshots/abc").mkdir(parents=True)
    (refs := tmp_path / "models--lab--tiny/refs").mkdir()
    (refs / "main").write_text("abc")
    (snapshot / "config.json").touch()
    assert is_announced("lab/tiny")
    (snapshot / "model.safetensors").touch()
    assert not is_announced("lab/tiny") and utils.are_progress_bars_disabled()
