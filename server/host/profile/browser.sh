#!/bin/sh
# $BROWSER, which many programs take for one word.
exec "${NEURAL_TERMINAL_PATH:+$NEURAL_TERMINAL_PATH/}neural-terminal" open -- "$1"
