package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/img2web/img2web/internal/blog"
)

type userCommand struct {
	List     userListCommand     `cmd:"" help:"List the accounts."`
	Add      userAddCommand      `cmd:"" help:"Create an account. The password comes from a prompt or standard input."`
	Password userPasswordCommand `cmd:"" help:"Set a password, and end the account's tokens."`
	Invite   userInviteCommand   `cmd:"" help:"Print a link with which people can sign up, even if sign-up is closed."`
	Reset    userResetCommand    `cmd:"" help:"Print a link with which someone sets a new password."`
	Bind     userBindCommand     `cmd:"" help:"Give an account the id by which the gateway knows its owner."`
	Admin    userAdminCommand    `cmd:"" help:"Make an account an admin."`
	Suspend  userSuspendCommand  `cmd:"" help:"End an account's tokens and hide its posts."`
	Delete   userDeleteCommand   `cmd:"" help:"Delete an account and all that it holds, for good."`
}

type userListCommand struct{ siteFlags }

func (c *userListCommand) Run(ctx context.Context, streams console) error {
	return c.operate(ctx, streams, func(site *instance) error {
		for user, err := range site.Accounts.All(ctx, blog.Operator, "") {
			if err != nil {
				return err
			}
			line := string(user.Login)
			if user.Moderates() {
				line += "\t" + user.Role.String()
			}
			if !user.IsActive() {
				line += "\tsuspended"
			}
			streams.printf("%s\n", line)
		}
		return nil
	})
}

// oneUser is a command on one account.
type oneUser struct {
	Login loginArg `arg:"" help:"The account's login."`
	siteFlags
}

// change applies a change to the account, and prints its outcome after the login.
func (c *oneUser) change(ctx context.Context, streams console, outcome string, apply func(*instance, blog.Login) error) error {
	return c.operate(ctx, streams, func(site *instance) error {
		if err := apply(site, blog.Login(c.Login)); err != nil {
			return err
		}
		streams.printf("%s %s.\n", c.Login, outcome)
		return nil
	})
}

type userAddCommand struct {
	oneUser
	authFlag
}

func (c *userAddCommand) Run(ctx context.Context, streams console) error {
	return c.change(ctx, streams, "is added to the site in "+c.describeStore(), func(site *instance, login blog.Login) error {
		if !c.hasPasswords() {
			_, err := site.Accounts.AddWithoutPassword(ctx, login)
			return err
		}
		password, err := readPassword(streams)
		if err == nil {
			_, err = site.Accounts.Add(ctx, login, password)
		}
		return err
	})
}

type userPasswordCommand struct{ oneUser }

func (c *userPasswordCommand) Run(ctx context.Context, streams console) error {
	return c.change(ctx, streams, "has a new password", func(site *instance, login blog.Login) error {
		password, err := readPassword(streams)
		if err != nil {
			return err
		}
		return site.Accounts.SetPassword(ctx, login, password)
	})
}

type userBindCommand struct {
	oneUser
	Value string `arg:"" help:"What the gateway sends in the --gateway-id-header, or a token's sub."`
}

func (c *userBindCommand) Run(ctx context.Context, streams console) error {
	return c.change(ctx, streams, "is bound to that id", func(site *instance, login blog.Login) error {
		return site.Accounts.Bind(ctx, login, strings.TrimSpace(c.Value))
	})
}

type userAdminCommand struct {
	oneUser
	Undo bool `env:"-" help:"Take the role away."`
}

func (c *userAdminCommand) Run(ctx context.Context, streams console) error {
	return c.change(ctx, streams, isOrIsNot(!c.Undo, "an admin"), func(site *instance, login blog.Login) error {
		if c.Undo {
			return site.Accounts.SetRole(ctx, blog.Operator, login, blog.Member)
		}
		return site.Accounts.SetRole(ctx, blog.Operator, login, blog.Admin)
	})
}

type userSuspendCommand struct {
	oneUser
	Undo bool `env:"-" help:"Lift the suspension, and show the posts again."`
}

func (c *userSuspendCommand) Run(ctx context.Context, streams console) error {
	return c.change(ctx, streams, isOrIsNot(!c.Undo, "suspended"), func(site *instance, login blog.Login) error {
		return site.Accounts.SetSuspended(ctx, blog.Operator, login, !c.Undo)
	})
}

type userDeleteCommand struct{ oneUser }

func (c *userDeleteCommand) Run(ctx context.Context, streams console) error {
	return c.change(ctx, streams, "is deleted", func(site *instance, login blog.Login) error {
		return site.Accounts.Delete(ctx, blog.Operator, login)
	})
}

func isOrIsNot(is bool, what string) string {
	if is {
		return "is " + what
	}
	return "is not " + what
}

func readPassword(streams console) (string, error) {
	terminal, isFile := streams.in.(*os.File)
	if !isFile || !term.IsTerminal(int(terminal.Fd())) {
		line, err := bufio.NewReader(streams.in).ReadString('\n')
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return firstLine(line), err
	}
	var typed [2]string
	for i, prompt := range []string{"Password: ", "Again: "} {
		fmt.Fprint(streams.err, prompt)
		password, err := term.ReadPassword(int(terminal.Fd()))
		fmt.Fprintln(streams.err)
		if err != nil {
			return "", err
		}
		typed[i] = string(password)
	}
	if typed[0] != typed[1] {
		return "", errors.New("the two passwords differ")
	}
	return typed[0], nil
}
