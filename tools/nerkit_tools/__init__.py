"""What stays on the contestant's machine: the command line, experiments, packing, grading."""
