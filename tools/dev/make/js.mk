# `make lint-js`: ESLint on all JavaScript, TypeScript's checker on the pages' own, and the workbench's
# layout, which `make format-js` puts right. `make js-packages` gets them and Puppeteer from npm.

JS_TOOLS := tools/dev/js
PRETTIER := $(JS_TOOLS)/node_modules/.bin/prettier --print-width 110 --tab-width 4 --log-level warn \
	"tools/workbench/page/*.{js,css}" "tests/*/*.mjs" "tools/dev/bench/*.mjs"

$(JS_TOOLS)/node_modules/.package-lock.json: $(JS_TOOLS)/package-lock.json
	npm ci --prefix $(JS_TOOLS) --ignore-scripts --no-audit --no-fund

.PHONY: js-packages lint-js format-js
js-packages: $(JS_TOOLS)/node_modules/.package-lock.json

lint-js: js-packages
	$(JS_TOOLS)/node_modules/.bin/eslint --config $(JS_TOOLS)/eslint.config.js --max-warnings 0 .
	$(JS_TOOLS)/node_modules/.bin/tsc --project $(JS_TOOLS)
	$(PRETTIER) --check

format-js: js-packages
	$(PRETTIER) --write
