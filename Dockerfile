FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -tags nodynamic,disable_grpc_modules -ldflags '-s -w' -o /img2web ./cmd/img2web \
    && mkdir -p /empty/data && mkdir -m 1777 /empty/tmp

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /empty/ /
COPY --from=build /img2web /img2web
COPY LICENSE NOTICE internal/photo/licenses/ /licenses/
USER 65532:65532
ENV IMG2WEB_LISTEN=:8080 IMG2WEB_DATA=/data
EXPOSE 8080
ENTRYPOINT ["/img2web"]
