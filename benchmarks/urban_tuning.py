"""SmolVLM before and after tuning on California, beside the baselines and the encoders.

python -m benchmarks.urban_tuning FOLDER HOME

The folder is that of `benchmarks.urban_california`. This takes half an hour on one core of a Xeon with AMX,
and can take much longer on other CPUs.
"""

import sys
from pathlib import Path

from benchmarks.urban_california import MODELS, SCORES, california, show, write_home
from pipelines.cli import execute

BASE = {"smol": {"provider": "transformers", "id": "HuggingFaceTB/SmolVLM-256M-Instruct"}}
TRAIN = "train --dataset california --model smol --name smol-tuned --epochs 1 --batch-size 4"


def main(folder: Path, home: Path) -> None:
    write_home(home, {"california": california(folder, sample=200)}, MODELS | BASE)
    run = ["run", *(f"--model={name}" for name in (*MODELS, *BASE, "smol-tuned"))]
    for command in (TRAIN.split(), run):
        if status := execute([*command, "--home", str(home)]):
            sys.exit(status)
    show(home, SCORES)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
