package yurtmanager

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestIdentify(t *testing.T) {
	for name, test := range map[string]struct {
		version, image, stored string
		wantServant, wantErr   string
	}{
		"by the image": {image: "openyurt/yurt-manager:v1.5.0", stored: "v1beta1", wantServant: "openyurt/node-servant:v1.5.1"},
		"a mirror with a port": {
			image:  "mirror.example:5000/oy/yurt-manager:1.4.0@sha256:ab",
			stored: "v1beta1", wantServant: "mirror.example:5000/oy/node-servant:v1.4.4",
		},
		"a CRD that Helm left as it is": {
			image: "openyurt/yurt-manager:v1.7.0-rc1", stored: "v1beta1", wantServant: "openyurt/node-servant:v1.7.0",
		},
		"the flag wins":            {version: "1.6", image: "openyurt/yurt-manager:v1.7.0", wantServant: "openyurt/node-servant:v1.6.1"},
		"a tag that is no version": {image: "own/yurt-manager:latest", stored: "v1beta2", wantServant: "own/node-servant:v1.7.0"},
		"no manager":               {stored: "v1beta1", wantServant: "openyurt/node-servant:v1.6.1"},
		"a two-digit release":      {version: "v1.10.2", wantServant: "openyurt/node-servant:v1.10.0"},
		"too old a flag":           {version: "1.3", wantErr: "must be 1.4 or later"},
		"a bad flag":               {version: "1.6x", wantErr: "is not an OpenYurt version"},
		"too old a cluster":        {image: "openyurt/yurt-manager:v1.3.4", stored: "v1alpha1", wantErr: "fits no supported OpenYurt"},
	} {
		t.Run(name, func(t *testing.T) {
			found, err := identify(test.version, test.image, test.stored)
			if test.wantErr != "" {
				require.ErrorContains(t, err, test.wantErr)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, test.wantServant, found.ServantImage(found.Release))
		})
	}
}
