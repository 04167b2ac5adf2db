package main

import "errors"

type restoreCommand struct{}

func (restoreCommand) Run() error { return errors.ErrUnsupported }
