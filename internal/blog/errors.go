// Package blog is the vocabulary that every other package shares: logins,
// posts, changes and errors. It holds no rules about who may do what, and no I/O.
package blog

import (
	"errors"
	"fmt"
	"syscall"
)

// Code says what kind of failure an Error is. The values are part of the API.
type Code string

// The failures that a caller can be told about.
const (
	InvalidParameter    Code = "invalid_parameter"
	Unauthenticated     Code = "unauthenticated"
	WrongPassword       Code = "wrong_password"
	Forbidden           Code = "forbidden"
	SignupClosed        Code = "signup_closed"
	AwaitingApproval    Code = "awaiting_approval"
	Suspended           Code = "suspended"
	NotFound            Code = "not_found"
	MethodNotAllowed    Code = "method_not_allowed"
	LoginTaken          Code = "login_taken"
	SubscriptionLimit   Code = "subscription_limit"
	IdempotencyConflict Code = "idempotency_conflict"
	ImportRunning       Code = "import_running"
	TooLarge            Code = "too_large"
	QuotaExceeded       Code = "quota_exceeded"
	UnsupportedFormat   Code = "unsupported_format"
	DamagedImage        Code = "damaged_image"
	RateLimited         Code = "rate_limited"
	UnknownLogin        Code = "unknown_login"
	Unavailable         Code = "unavailable"
	Internal            Code = "internal"
)

// Error is a failure with a Message that is safe to show to the caller.
// Cause, if any, is for the log only.
type Error struct {
	Code    Code
	Message string
	// Format and Args made the Message. With them, the pages say it in another language.
	Format string
	Args   []any
	Cause  error
}

// Errorf returns an Error whose message is shown to the caller.
func Errorf(code Code, format string, args ...any) error { return Causef(nil, code, format, args...) }

// Causef is Errorf with a cause.
func Causef(cause error, code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Format: format, Args: args, Cause: cause}
}

// Recode returns an Error that says the same under another code, and has another cause.
func Recode(err error, code Code, cause error) error {
	recoded := *ErrorOf(err)
	recoded.Code, recoded.Cause = code, cause
	return &recoded
}

// Outage reports that a part of the service failed in a way that a retry may
// cure. It returns nil for a nil cause, and leaves an Error as it is.
func Outage(part string, cause error) error {
	if cause == nil || CodeOf(cause) != Internal {
		return cause
	}
	if errors.Is(cause, syscall.ENOSPC) {
		return Causef(cause, Unavailable, "the site's disk is full; delete some posts, or ask its admins to make room")
	}
	return Causef(cause, Unavailable, "%s is not answering; try again shortly", part)
}

func (e *Error) Error() string {
	if e.Cause == nil {
		return e.Message
	}
	return e.Message + ": " + e.Cause.Error()
}

func (e *Error) Unwrap() error { return e.Cause }

// CodeOf returns the code of err: "" for nil, Internal for a foreign error.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return Internal
}

// IgnoreNotFound drops the error of what has been deleted or hidden since the caller learned of it.
func IgnoreNotFound(err error) error {
	if CodeOf(err) == NotFound {
		return nil
	}
	return err
}

var errForeign = Errorf(Internal, "something went wrong on the server")

// ErrorOf returns what the caller may be told about err. It must not be changed.
func ErrorOf(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return ErrorOf(errForeign)
}

// MessageOf returns the words of ErrorOf.
func MessageOf(err error) string { return ErrorOf(err).Message }
