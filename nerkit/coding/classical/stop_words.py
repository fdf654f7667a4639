"""Function words. Negations are not among them: «sin metástasis» is not «metástasis»."""

from __future__ import annotations

from collections import Counter
from typing import Iterable

from nerkit.coding.folding import fold

STOP_WORDS = {
    "english": """
        a about after also among an and any are as at be been before being between both but by
        can could did do does during each for from had has have he her here him his how i if in
        into is it its may must my of on onto or our over shall she should so some such than that
        the their them then there these they this those through to under until upon was we were
        what when where whether which while who whom whose will with within would you your""",
    "greek": """
        ο η το οι τα του της των τον την τη τους τις στο στον στη στην στα στους στις στου στης
        στων ένας μία μια ένα ενός μιας έναν και κι ή είτε αλλά όμως ενώ αν εάν όταν αφού εφόσον
        επειδή διότι γιατί ότι πως που όπου όπως ώστε να θα ας σε από με για προς κατά μετά παρά
        αντί ως έως μέχρι επί υπό υπέρ περί διά εκ εξ εν ανά πριν μεταξύ εντός αυτός αυτή αυτό
        αυτοί αυτές αυτά αυτού αυτής αυτών αυτόν αυτήν αυτούς εκείνος εκείνη εκείνο οποίος οποία
        οποίο οποίοι οποίες οποίου οποίας οποίων οποίον οποίους μου σου μας σας κάθε είναι ήταν
        έχει έχουν είχε είχαν επίσης καθώς μεν δε ήδη έτσι τότε εδώ εκεί όσο όσα""",
    "russian": """
        а бы был была были было быть в вам вас ваш ведь во вот все всех всё вы где да для до его
        её ей ему если есть ещё же за здесь и из или им их к как ко когда которая которого которое
        которой котором которую которые который которым которых кто ли либо между меня мне мы на
        над нам нас наш него неё ней нём них но о об однако он она они оно от перед по под после
        при про с свой своего своей своих свою себе себя со так также такой там те тем то того
        тоже той только том тот тут ты у уже через чем что чтобы эта эти этим этих это этого этой
        этом этот эту я""",
    "spanish": """
        a al algo algún alguna algunas algunos ante aquel aquella así aunque cada como con cual
        cuales cuando cuya cuyo de del desde donde durante e el él ella ellas ellos en entre era
        eran es esa esas ese eso esos esta está están estas este esto estos fue fueron ha había
        habían han hacia hasta hay la las le les lo los más me mediante mi muy nos o otra otras
        otro otros para pero por porque pues que quien se sea según ser si sido siendo sobre son
        su sus también tan tras u un una unas uno unos y ya yo""",
}
_LEAST_SHARE = 0.08  # of all words; a language's own list covers a fifth or more


def stop_words(choice: str, words: Iterable[str]) -> frozenset[str]:
    """The folded list of a language. ``auto`` takes that which covers most of these words."""
    lists = {name: frozenset(fold(listed).split()) for name, listed in STOP_WORDS.items()}
    if choice != "auto":
        return lists.get(choice, frozenset())
    counts = Counter(words)
    covered = {listed: sum(counts[word] for word in listed) for listed in lists.values()}
    best = max(covered, key=covered.__getitem__)
    return best if covered[best] > _LEAST_SHARE * sum(counts.values()) else frozenset()
