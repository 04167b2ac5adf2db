FROM golang:1.26-trixie AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ENV CGO_ENABLED=0
RUN go build -trimpath -ldflags '-s -w' -o /img2web ./cmd/img2web && scripts/licenses.sh /licenses

FROM debian:trixie-slim
# ffmpeg converts clips. The system's libde265 decodes HEIC faster than the embedded one. Debian's packages keep their licences in /usr/share/doc.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates libde265-0 ffmpeg \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 65532 -g 65532 /data
COPY --from=build /img2web /img2web
COPY --from=build /licenses /licenses
USER 65532:65532
ENV IMG2WEB_LISTEN=:8080 IMG2WEB_DATA=/data
EXPOSE 8080
ENTRYPOINT ["/img2web"]
