package main

import "errors"

type backupCommand struct{}

func (backupCommand) Run() error { return errors.ErrUnsupported }
