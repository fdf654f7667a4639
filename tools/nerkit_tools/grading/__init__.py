"""The local grader: the contest's rules, its environment, and a watched run of a zip."""
