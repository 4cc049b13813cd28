(() => { {{ chart_scripts() }}
})();
{% include "charts.js" %}
{% include "floor.js" %}
