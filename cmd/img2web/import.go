package main

import "errors"

type importCommand struct{}

func (importCommand) Run() error { return errors.ErrUnsupported }
