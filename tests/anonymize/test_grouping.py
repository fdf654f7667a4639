import numpy as np
import pytest

from nerkit.anonymize.distances import DISTANCES
from nerkit.anonymize.grouping import group_names


def grouped(names):
    text = "; ".join(names)
    starts = np.cumsum([0] + [len(name) + 2 for name in names]).tolist()
    return group_names(
        text, [(at, at + len(name)) for at, name in zip(starts, names, strict=False)]
    )


@pytest.mark.parametrize(
    "marked",
    [
        "Иван Петров; Ивана Петрова; Петровым; И. Петров; Петров И. С.; ПЕТРОВ, Иван | Анна Ким",
        "Павел Кравец; Павла Кравца; Кравцу | Лев Толстой; Льва Толстого | Пётр; Петра",
        "Сергей Орлов; Орловым; Орлов | Мария Орлова; Орловой; М. Орловой",
        "María Fernández; Ma. Fernandez; FERNÁNDEZ, María; Sra. Fernándes | Mario Fernández",
        "Francisco Javier Núñez; Fco. Núñez; F. J. N. | Francisca Hernández | Ana Fernández",
        "Juan García López; GARCÍA LÓPEZ, Juan | Juan López García",
        "Luis Pérez | Luisa Pérez",
        "Ольга Николаевна Белых; Белых Ольга Николаевна; Ольге Николаевне | Олег Белых",
        "Дональд Трамп; Donald Trump; трамповский | Александр I | Александр II",
        "Джон Керри | Джон К. Смит | Ветров | Петров",
    ],
)
def test_people_end_at_each_bar(marked):
    people = [group.split("; ") for group in marked.split(" | ")]
    expected = [number for number, names in enumerate(people) for _ in names]
    assert grouped([name for names in people for name in names]) == expected


def test_a_shared_surname_joins_one_relative_and_never_both():
    first, second, *bare = grouped(["Juan Silva", "Pedro Silva", "Silva", "SILVA", "Sr. Silva"])
    assert first != second
    assert set(bare) <= {first, second}


def test_no_names_one_name_and_nameless_mentions():
    assert (grouped([]), grouped(["Ким"]), grouped(["—", "?!", "Ким"])) == ([], [0], [0, 1, 2])


@pytest.mark.parametrize(
    ("name", "expected"),
    [("overlap", 1 - 1 / 2), ("jaccard", 1 - 1 / 4), ("sorensen", 1 - 2 / 5), ("bag", 1 - 4 / 6)],
)
def test_the_plain_distances_follow_their_definitions(name, expected):
    assert DISTANCES[name]({"Ab cd": [0], "ab dc ef": [9]})[0, 1] == pytest.approx(expected)
