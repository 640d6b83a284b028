from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("lti", "0001_initial")]

    operations = [
        migrations.AddField(model_name="score", name="progress", field=models.CharField(default="", max_length=20)),
    ]
