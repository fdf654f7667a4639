import json

import pytest

from nerkit import NerkitError, Settings


def test_a_file_overrides_only_what_it_names(tmp_path):
    path = tmp_path / "settings.json"
    path.write_text('{"bilstm": {"hidden": 32}, "minutes": 2}', "utf-8-sig")
    settings = Settings.read(path)
    assert (settings.bilstm.hidden, settings.minutes) == (32, 2.0)
    assert settings.bilstm.dropout == Settings().bilstm.dropout
    assert Settings().changed(**json.loads(json.dumps(settings.as_dict()))) == settings


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"bilstm": {"hiden": 3}}', "unknown setting bilstm.hiden; expected hidden"),
        ('{"bilstm": {"dropout": 2}}', "bilstm.dropout must be from 0 to 0.9"),
        ('{"seed": true}', "seed must be a whole number"),
        ('{"minutes": NaN}', "minutes must be a number"),
        ('{"tagger": "crf"}', "tagger must be one of best"),
        ('{"profile": {"types": "PERSON"}}', "profile.types must be a list"),
        ('{"bilstm": {"hidden": 8}, "bilstm": {}}', "bilstm is given twice"),
        ('{"embeddings": "векторы"}', "not UTF-8 at byte 16"),
        ("[]", "must be an object"),
        ('{\n"seed": 1,}', "line 2"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, content, message):
    path = tmp_path / "settings.json"
    path.write_text(content, "cp1251")
    with pytest.raises(NerkitError, match=f"settings.json: .*{message}"):
        Settings.read(path)
