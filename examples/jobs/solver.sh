#!/bin/bash
#BSUB -J solver
#BSUB -q short
#BSUB -n 12
#BSUB -W 0:45
#BSUB -R "span[hosts=1] rusage[mem=8GB]"
#BSUB -o solver.%J.out
./solver --input case.dat
