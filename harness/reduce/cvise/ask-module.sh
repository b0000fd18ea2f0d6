#!/bin/sh
# spirv-reduce's test: the same question, about the module that it names.
mv "$1" kernel.cl && exec ./ask.sh
